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

bool IsDataFile(const Object& object) {
  return !object.IsFolder() && (object.size > 0 || absl::EndsWith(object.name, ".parquet")) && !IsHidden(object.name);
}

absl::Status WalkDataFiles(const ObjectStore& store, absl::string_view folder, absl::string_view after,
                           FileVisitor visit) {
  absl::StatusOr<bool> go_on = true;
  RETURN_IF_ERROR(store.Walk(folder, after, [&](const Object& object) {
    if (IsDataFile(object)) go_on = visit(object);
    return go_on.value_or(false);
  }));
  return go_on.status();
}

absl::StatusOr<bool> HasDataFile(const ObjectStore& store, absl::string_view folder) {
  bool found = false;
  RETURN_IF_ERROR(WalkDataFiles(store, folder, "", [&](const Object&) {
    found = true;
    return false;
  }));
  return found;
}

}  // namespace gluepot::lake
