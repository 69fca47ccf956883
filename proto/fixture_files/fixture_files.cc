#include "proto/fixture_files/fixture_files.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gluepot/v1/fixture.pb.h"
#include "proto/fixture_files/documents.h"
#include "proto/fixture_files/path_order.h"
#include "proto/fixture_files/text_file.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/printable.h"

namespace gluepot::codec {
namespace {

constexpr size_t kBatchBytes = size_t{2} << 20;

absl::Status CannotRead(absl::string_view path, absl::string_view cause) {
  return GlueError(kInvalidInput, absl::StrCat("Cannot read ", path, ": ", cause));
}

// zlib passes on what is not compressed as it is.
absl::Status ReadFile(const std::string& path, Emit emit) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (file == nullptr) return CannotRead(path, strerror(errno));
  return ReadDocuments(file.get(), path == "-" ? "standard input" : Printable(path), emit);
}

// At any depth, in order. Notes and hidden files are the only ones passed over, so that a misnamed fixture is not.
absl::StatusOr<std::vector<std::string>> FilesIn(const std::string& folder) try {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (absl::StartsWith(name, ".") || absl::EndsWithIgnoreCase(name, ".md")) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) return CannotRead(folder, "the folder holds no file to import");
  SortPaths(files);
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  return CannotRead(folder, error.code().message());
}

absl::Status ForEachFile(const std::string& path, absl::FunctionRef<absl::Status(const std::string&)> read) {
  if (std::error_code error; !std::filesystem::is_directory(path, error)) return read(path);
  ASSIGN_OR_RETURN(const std::vector<std::string> files, FilesIn(path));
  for (const std::string& file : files) RETURN_IF_ERROR(read(file));
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadFixtureFiles(const std::vector<std::string>& paths,
                              absl::FunctionRef<absl::Status(v1::StageImportRequest&)> stage) {
  v1::StageImportRequest request;
  size_t bytes = 0;
  const auto add = [&](std::string place, std::string json) -> absl::Status {
    bytes += place.size() + json.size();
    v1::PlacedRecord& record = *request.add_records();
    record.set_place(std::move(place));
    record.set_json(std::move(json));
    if (bytes < kBatchBytes) return absl::OkStatus();
    RETURN_IF_ERROR(stage(request));
    request.clear_records();
    bytes = 0;
    return absl::OkStatus();
  };
  google::protobuf::RepeatedPtrField<v1::SqlScript> scripts;
  const auto read = [&](const std::string& file) {
    return absl::EndsWithIgnoreCase(file, ".sql") ? AddScript(file, scripts) : ReadFile(file, add);
  };
  for (const std::string& path : paths) RETURN_IF_ERROR(ForEachFile(path, read));
  *request.mutable_scripts() = std::move(scripts);
  return stage(request);
}

}  // namespace gluepot::codec
