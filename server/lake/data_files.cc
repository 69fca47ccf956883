#include "server/lake/data_files.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "proto/status_macros.h"

namespace gluepot::lake {

bool IsHidden(absl::string_view name) {
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    if (absl::StartsWith(part, "_") || absl::StartsWith(part, ".")) return true;
  }
  return absl::EndsWith(name, "_$folder$");
}

bool IsDataFile(const Object& object) { return !object.IsFolder() && object.size > 0 && !IsHidden(object.name); }

absl::StatusOr<std::vector<Object>> ListDataFiles(const ObjectStore& store, absl::string_view folder) {
  std::vector<Object> files;
  RETURN_IF_ERROR(store.Walk(folder, "", [&](const Object& object) {
    if (IsDataFile(object)) files.push_back(object);
    return true;
  }));
  return files;
}

}  // namespace gluepot::lake
