#include "client/cli/sql_folder.h"

#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "proto/fixture_files/path_order.h"

namespace gluepot::cli {

absl::StatusOr<std::vector<std::string>> SqlFilesUnder(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    std::error_code unknown_kind;  // Reading the file reports it.
    const bool is_sql = absl::AsciiStrToLower(entry->path().extension().string()) == ".sql";
    if (is_sql && !entry->is_directory(unknown_kind)) paths.push_back(entry->path().string());
  }
  if (error) return GlueError(kCommandFailed, absl::StrCat("Cannot read all of ", folder, ": ", error.message()));
  if (paths.empty()) return GlueError(kCommandFailed, absl::StrCat(folder, " has no .sql file."));
  codec::SortPaths(paths);
  return paths;
}

}  // namespace gluepot::cli
