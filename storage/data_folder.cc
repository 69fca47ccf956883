#include "storage/data_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "proto/support/sync_to_disk.h"

namespace gluepot::storage {
namespace {

namespace fs = std::filesystem;

constexpr int kFormat = 2;
constexpr const char* kMarkerName = "gluepot-format";
constexpr const char* kSalvageFlagName = "salvage-unfinished";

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
  const bool synced = SyncToDisk(descriptor);
  close(descriptor);
  return synced;
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataFolder>> DataFolder::Claim(const fs::path& path) {
  std::unique_ptr<DataFolder> folder(new DataFolder(path));
  RETURN_IF_ERROR(folder->Create());
  RETURN_IF_ERROR(folder->RefuseUnfinishedSalvage());
  std::error_code error;
  if (!fs::exists(path / kMarkerName, error) && AnyFileName(path, IsUsersFile)) {
    return folder->Refusal(absl::StrCat("it is not empty and has no ", kMarkerName,
                                        " file, so it is not gluepot's; give a new or empty folder"));
  }
  RETURN_IF_ERROR(folder->LockMarker(O_RDWR | O_CREAT));
  // A crash between the two moves of AdoptCopy. Nothing has been written to either store since the copy was made.
  if (!fs::exists(folder->store_path(), error)) fs::rename(folder->replaced_path(), folder->store_path(), error);
  RETURN_IF_ERROR(folder->CheckFormat());
  if (folder->is_new()) mkdir(folder->store_path().c_str(), S_IRWXU);  // The folder itself may be the user's.
  return folder;
}

absl::StatusOr<std::unique_ptr<DataFolder>> DataFolder::ClaimDamaged(const fs::path& path) {
  std::unique_ptr<DataFolder> folder(new DataFolder(path));
  RETURN_IF_ERROR(folder->RefuseUnfinishedSalvage());
  // A crash between the two moves of AdoptCopy, which Claim would undo.
  if (std::error_code error; !fs::exists(folder->store_path(), error)) folder->store_path_ = folder->replaced_path();
  if (!HasStoreFile(folder->store_path(), ".sst") && !folder->has_log()) {
    return folder->Refusal("it holds no data (store/*.sst, store/*.log)");
  }
  if (std::error_code error; !fs::exists(path / kMarkerName, error)) return folder;
  RETURN_IF_ERROR(folder->LockMarker(O_RDONLY));
  absl::Status format = folder->CheckFormat();
  if (!format.ok() && !absl::IsDataLoss(format)) return format;
  return folder;
}

absl::StatusOr<std::unique_ptr<DataFolder>> DataFolder::ClaimForSalvage(const fs::path& path) {
  std::unique_ptr<DataFolder> folder(new DataFolder(path));
  RETURN_IF_ERROR(folder->Create());
  const fs::path flag = path / kSalvageFlagName;
  absl::Status holds_data = absl::FailedPreconditionError(
      absl::StrCat("cannot salvage into ", path.string(), ": it holds data already; give a new or empty folder"));
  std::error_code error;
  if (!fs::exists(flag, error)) {
    if (AnyFileName(path, IsUsersFile)) return holds_data;
    if (!std::ofstream(flag) || !SyncFolder(path)) return folder->Refusal(std::strerror(errno));
  }
  RETURN_IF_ERROR(folder->LockMarker(O_RDWR | O_CREAT));
  if (!fs::exists(flag, error)) return holds_data;  // Another salvage has finished meanwhile.
  fs::remove_all(folder->store_path(), error);
  if (error) return folder->Refusal(error.message());
  folder->is_new_ = true;
  return folder;
}

absl::Status DataFolder::FinishSalvage() {
  RETURN_IF_ERROR(AdoptCopy());
  RETURN_IF_ERROR(MarkFormat());
  const bool finished = unlink((path_ / kSalvageFlagName).c_str()) == 0 && SyncFolder(path_);
  return finished ? absl::OkStatus() : Refusal(std::strerror(errno));
}

absl::Status DataFolder::Create() const {
  std::error_code error;
  if (!fs::exists(path_, error)) {
    fs::create_directories(path_, error);
    if (!error) fs::permissions(path_, fs::perms::owner_all, error);
  }
  return error ? Refusal(error.message()) : absl::OkStatus();
}

absl::Status DataFolder::RefuseUnfinishedSalvage() const {
  if (std::error_code error; !fs::exists(path_ / kSalvageFlagName, error)) return absl::OkStatus();
  return Refusal("a salvage into it has not finished; run the same --salvage again");
}

DataFolder::~DataFolder() {
  if (marker_ >= 0) close(marker_);
}

bool DataFolder::has_log() const { return HasStoreFile(store_path(), ".log"); }

absl::Status DataFolder::LockMarker(int open_flags) {
  marker_ = open((path_ / kMarkerName).c_str(), open_flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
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
  if (is_new_ && HasStoreFile(store_path(), ".sst")) return Damaged(absl::StrCat(kMarkerName, " is empty"));
  if (is_new_) return SyncFolder(path_) ? absl::OkStatus() : Refusal(std::strerror(errno));
  int format = 0;
  if (!absl::SimpleAtoi(absl::string_view(text, size), &format) || format < 1) {
    return Damaged(absl::StrCat(kMarkerName, " holds no version number"));
  }
  if (format > kFormat) {
    return Refusal(
        absl::StrCat("a newer gluepot wrote it in format ", format, ", and this one reads format ", kFormat));
  }
  is_older_ = format < kFormat;
  // RocksDB would open without it, and without the latest writes.
  return has_log() ? absl::OkStatus() : Damaged("the write-ahead log (store/*.log) is missing");
}

fs::path DataFolder::StartCopy() const {
  RemoveSpareStores();
  mkdir(copy_path().c_str(), S_IRWXU);
  return copy_path();
}

absl::Status DataFolder::AdoptCopy() const {
  std::error_code error;
  if (fs::exists(copy_path(), error)) {  // Or an earlier try failed only to sync.
    if (fs::exists(store_path(), error)) fs::rename(store_path(), replaced_path(), error);
    if (error) return Refusal(error.message());
    fs::rename(copy_path(), store_path(), error);
  }
  if (error) return Refusal(error.message());
  if (!SyncFolder(path_)) return Refusal(std::strerror(errno));
  RemoveSpareStores();
  return absl::OkStatus();
}

void DataFolder::RemoveSpareStores() const {
  std::error_code ignored;
  fs::remove_all(copy_path(), ignored);
  fs::remove_all(replaced_path(), ignored);
}

absl::Status DataFolder::MarkFormat() {
  if (!is_new_ && !is_older_) return absl::OkStatus();
  const std::string text = absl::StrCat(kFormat, "\n");
  const bool marked =
      SyncFolder(path_) && pwrite(marker_, text.data(), text.size(), 0) == std::ssize(text) && SyncToDisk(marker_);
  return marked ? absl::OkStatus() : Refusal(std::strerror(errno));
}

absl::Status DataFolder::Refusal(absl::string_view cause) const {
  return absl::FailedPreconditionError(absl::StrCat("cannot use the data folder ", path_.string(), ": ", cause));
}

absl::Status DataFolder::Damaged(absl::string_view cause) const {
  return absl::DataLossError(absl::StrCat(Refusal("it is damaged or unreadable: ").message(), cause,
                                          "; add --salvage NEW_DIR to copy what is readable"));
}

}  // namespace gluepot::storage
