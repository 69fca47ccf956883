#include "server/files/new_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "proto/support/sync_to_disk.h"
#include "proto/support/uuid.h"

namespace gluepot::files {
namespace {

constexpr int kOpenFolder = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

std::error_code SystemError() { return {errno, std::generic_category()}; }

bool SyncIfAsked(int descriptor, Syncing syncing) { return syncing == Syncing::kNone || SyncToDisk(descriptor); }

std::error_code WriteAndSync(int file, absl::string_view bytes, Syncing syncing) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0) return SystemError();
    bytes.remove_prefix(written);
  }
  return SyncIfAsked(file, syncing) ? std::error_code() : SystemError();
}

// It is written under a hidden name, which engines pass over. Unlike rename, link never replaces.
std::error_code CreateIn(int folder, const char* name, absl::string_view bytes, Syncing syncing) {
  const std::string draft = ".gluepot-" + NewUuid();
  const int file = openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (file < 0) return SystemError();
  std::error_code error = WriteAndSync(file, bytes, syncing);
  if (!error && linkat(folder, draft.c_str(), folder, name, 0) != 0) error = SystemError();
  close(file);
  unlinkat(folder, draft.c_str(), 0);
  return error || SyncIfAsked(folder, syncing) ? error : SystemError();
}

}  // namespace

std::error_code CreateBeneath(const std::filesystem::path& root, const std::filesystem::path& relative,
                              absl::string_view bytes, Syncing syncing) {
  int folder = open(root.c_str(), kOpenFolder);
  if (folder < 0) return SystemError();
  const absl::Cleanup close_folder = [&] { close(folder); };
  for (const std::filesystem::path& name : relative.parent_path()) {
    const bool is_new = mkdirat(folder, name.c_str(), ACCESSPERMS) == 0;
    if (is_new ? !SyncIfAsked(folder, syncing) : errno != EEXIST) return SystemError();
    const int inner = openat(folder, name.c_str(), kOpenFolder);
    if (inner < 0) return SystemError();
    close(std::exchange(folder, inner));
  }
  return CreateIn(folder, relative.filename().c_str(), bytes, syncing);
}

}  // namespace gluepot::files
