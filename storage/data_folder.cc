#include "storage/data_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"

namespace gluepot::storage {
namespace {

namespace fs = std::filesystem;

constexpr int kFormat = 1;
constexpr const char* kMarkerName = "gluepot-format";

bool AnyFileName(const fs::path& folder, absl::FunctionRef<bool(const std::string&)> matches) {
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    if (matches(file->path().filename().string())) return true;
  }
  return false;
}

bool HasStoreFile(const fs::path& store, absl::string_view suffix) {
  return AnyFileName(store, [&](const std::string& name) { return absl::EndsWith(name, suffix); });
}

// File systems and file managers put these in a folder that its user thinks of as empty.
bool IsUsersFile(const std::string& name) { return name != "lost+found" && name != ".DS_Store" && name != ".gitkeep"; }

bool SyncFolder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataFolder>> DataFolder::Claim(const fs::path& path) {
  std::unique_ptr<DataFolder> folder(new DataFolder(path));
  RETURN_IF_ERROR(folder->LockMarker());
  RETURN_IF_ERROR(folder->CheckFormat());
  return folder;
}

DataFolder::~DataFolder() {
  if (marker_ >= 0) close(marker_);
}

absl::Status DataFolder::LockMarker() {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) return Refusal(error.message());
  const fs::path marker = path_ / kMarkerName;
  if (!fs::exists(marker, error) && AnyFileName(path_, IsUsersFile)) {
    return Refusal(absl::StrCat("it is not empty and has no ", kMarkerName,
                                " file, so it is not gluepot's; give --data-dir a new or empty folder"));
  }
  marker_ = open(marker.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (marker_ < 0) return Refusal(std::strerror(errno));
  if (flock(marker_, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
  if (errno != EWOULDBLOCK) return Refusal(std::strerror(errno));
  return Refusal("it is locked by another gluepot-server; stop that one, or use another --data-dir or --in-memory");
}

absl::Status DataFolder::CheckFormat() {
  char text[32];
  const ssize_t size = pread(marker_, text, sizeof text, 0);
  if (size < 0) return Refusal(std::strerror(errno));
  is_new_ = size == 0;
  // A creation that was cut short has written no table file.
  if (is_new_ && HasStoreFile(store_path(), ".sst"))
    return Refusal(absl::StrCat("it is damaged: ", kMarkerName, " is empty"));
  if (is_new_) return SyncFolder(path_) ? absl::OkStatus() : Refusal(std::strerror(errno));
  int format = 0;
  if (!absl::SimpleAtoi(absl::string_view(text, size), &format) || format < 1) {
    return Refusal(absl::StrCat("it is damaged: ", kMarkerName, " holds no version number"));
  }
  if (format > kFormat) {
    return Refusal(
        absl::StrCat("a newer gluepot wrote it in format ", format, ", and this one reads format ", kFormat));
  }
  // RocksDB would open without it, and without the latest writes.
  if (!HasStoreFile(store_path(), ".log")) {
    return Refusal("it is damaged: the write-ahead log (store/*.log) is missing");
  }
  return absl::OkStatus();
}

absl::Status DataFolder::MarkCreated() {
  if (!is_new_) return absl::OkStatus();
  const std::string text = absl::StrCat(kFormat, "\n");
  const bool marked =
      SyncFolder(path_) && pwrite(marker_, text.data(), text.size(), 0) == std::ssize(text) && fsync(marker_) == 0;
  return marked ? absl::OkStatus() : Refusal(std::strerror(errno));
}

absl::Status DataFolder::Refusal(absl::string_view cause) const {
  return absl::FailedPreconditionError(absl::StrCat("cannot use the data folder ", path_.string(), ": ", cause));
}

}  // namespace gluepot::storage
