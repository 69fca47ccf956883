#include "client/cli/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "proto/support/sync_to_disk.h"

namespace gluepot::cli {
namespace {

std::atomic<const char*> draft_to_remove = nullptr;

void RemoveDraftAndStop(int signal) {
  if (const char* draft = draft_to_remove) unlink(draft);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

mode_t ModeOfNewFile() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// Closes `file`, which is null if it could not be opened.
absl::Status Fill(std::FILE* file, const std::string& path, absl::FunctionRef<absl::Status(std::FILE*)> write) {
  if (file == nullptr) return CannotWrite(path);
  const absl::Cleanup close = [file] { std::fclose(file); };
  RETURN_IF_ERROR(write(file));
  return std::fflush(file) == 0 ? absl::OkStatus() : CannotWrite(path);
}

}  // namespace

absl::Status CannotWrite(const std::string& path) {
  return GlueError(kCommandFailed, absl::StrCat("Cannot write ", path, ": ", std::strerror(errno)));
}

absl::Status WriteWholeFile(const std::string& path, absl::FunctionRef<absl::Status(std::FILE*)> write,
                            const bool* is_private) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return Fill(std::fopen(path.c_str(), "wb"), path, write);
  if (exists && access(path.c_str(), W_OK) != 0) return CannotWrite(path);

  std::error_code error;
  const std::string target = exists ? std::filesystem::canonical(path, error).string() : path;  // Past any link.
  if (error) return CannotWrite(path);
  std::string draft = target + ".partial-XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return CannotWrite(path);
  draft_to_remove = draft.c_str();
  const absl::Cleanup remove_draft = [&draft] {
    unlink(draft.c_str());
    draft_to_remove = nullptr;
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, RemoveDraftAndStop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, as a full disk does.

  RETURN_IF_ERROR(Fill(fdopen(descriptor, "wb"), path, [&](std::FILE* file) -> absl::Status {
    RETURN_IF_ERROR(write(file));
    const mode_t usual = exists ? old.st_mode & 0777 : ModeOfNewFile();
    if (is_private == nullptr || !*is_private) fchmod(descriptor, usual);  // Some file systems have no modes.
    return std::fflush(file) == 0 && SyncToDisk(descriptor) ? absl::OkStatus() : CannotWrite(path);
  }));
  return std::rename(draft.c_str(), target.c_str()) == 0 ? absl::OkStatus() : CannotWrite(path);
}

}  // namespace gluepot::cli
