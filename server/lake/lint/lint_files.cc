#include "server/lake/lint/lint_files.h"

#include <algorithm>
#include <limits>
#include <random>

#include "absl/strings/str_cat.h"
#include "server/catalog/errors.h"
#include "server/files/data_files.h"
#include "server/files/location.h"
#include "server/lake/lint/lint_checks.h"
#include "server/lake/partition_walk.h"
#include "server/lake/table_format.h"

namespace gluepot::lake {
namespace {

constexpr int64_t kLocationsSampled = 2000;

// Whether `folder`, or one above it, is in `registered`. It is a FolderIdentity.
bool IsWithin(absl::string_view folder, const FolderSet& registered) {
  for (size_t slash = folder.find('/'); slash != absl::string_view::npos; slash = folder.find('/', slash + 1)) {
    if (registered.contains(folder.substr(0, slash + 1))) return true;
  }
  return false;
}

}  // namespace

absl::Status CheckEmptyLocations(const catalog::Call& call, const files::ObjectStore& store, const v1::Table& table,
                                 const projection::Projection& projection, FileSample& sample,
                                 v1::LintTableResponse& report) {
  const size_t key_count = projection.keys().size();
  for (size_t key = 0; key < key_count; ++key) {
    if (projection.values(key) == nullptr) {
      AddNote("files-not-checked", "No file was opened, since only a query gives the values of an injected key.",
              "Run gluepot drift --files, with such values in --where.", report);
      return absl::OkStatus();
    }
    if (projection.values(key)->size() == 0) return absl::OkStatus();
  }
  const files::Availability least = LeastAvailabilityRead(table);
  const int64_t total = projection.Total().value_or(std::numeric_limits<int64_t>::max());
  const int64_t looked_at = std::min(total, kLocationsSampled);
  std::mt19937_64 random(total);
  Offenders empty;
  for (int64_t number = 0; number < looked_at; ++number) {
    if (call.caller_gone()) return catalog::CallerGone();
    std::vector<std::string> values(key_count);
    projection::Index rest = number;
    for (size_t key = key_count; key-- > 0; rest /= projection.values(key)->size()) {
      const projection::KeyValues& choices = *projection.values(key);
      values[key] = choices.At((looked_at == total ? rest : projection::Index(random())) % choices.size());
    }
    const std::string location = projection.LocationOf(values);
    ASSIGN_OR_RETURN(const bool has_file, files::HasDataFile(store, location, least));
    ASSIGN_OR_RETURN(const bool is_file, has_file ? false : files::NamesFile(store, location));
    if (has_file || is_file) {
      sample.Add(location, table.storage_descriptor());
    } else {
      empty.Add(location);
    }
  }
  if (empty.count * 2 > looked_at) {
    AddFinding("projection-mostly-empty",
               absl::StrCat(empty.count, " of ", looked_at == total ? "the " : "a sample of ", looked_at,
                            " projected locations hold no file. Athena lists each one that a filter selects, which is "
                            "slower than reading registered partitions."),
               "Narrow the ranges or correct the template, or turn projection off and register the partitions.", report,
               empty.examples);
  }
  return absl::OkStatus();
}

absl::Status CheckUnregisteredFolders(const catalog::Call& call, const files::ObjectStore& store,
                                      const catalog::TableView& view, v1::LintTableResponse& report) {
  const std::string& location = view.definition.storage_descriptor().location();
  if (location.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const FolderSet registered, RegisteredFolders(call, view));
  const std::string root = files::AsFolder(location);
  const std::string root_identity = files::FolderIdentity(root);
  FolderSet reported;
  Offenders unregistered;
  const auto look = [&](const files::Object& file) {
    const std::string folder = file.name.substr(0, file.name.rfind('/') + 1);
    if (!IsWithin(root_identity + folder, registered) && reported.insert(folder).second) {
      unregistered.Add(root + folder);
    }
    return true;
  };
  RETURN_IF_ERROR(files::WalkDataFiles(store, root, "", LeastAvailabilityRead(view.definition), look));
  if (unregistered.count > 0) {
    AddFinding("unregistered-folders",
               absl::StrCat("No partition covers the data files in ", unregistered.Count("folder"),
                            ". Queries return none of those rows, and no error."),
               "Run gluepot repair, which also says why it cannot register a folder.", report, unregistered.examples);
  }
  return absl::OkStatus();
}

}  // namespace gluepot::lake
