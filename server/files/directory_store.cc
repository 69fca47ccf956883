#include "server/files/directory_store.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "server/files/data_files.h"
#include "server/files/location.h"
#include "server/files/new_file.h"

namespace gluepot::files {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kShorter = "it is shorter than it was listed";
constexpr int64_t kMaxBytesPerRead = int64_t{1} << 30;  // macOS refuses a read of 2 GiB.

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return absl::StartsWith(AsFolder(path.native()), AsFolder(folder.native()));
}

std::error_code LastError() { return {errno, std::generic_category()}; }

// Whether the error comes of what a path names, and not of the state of the disk or of this process.
bool IsAboutPath(std::error_code error) {
  using enum std::errc;
  constexpr std::errc kAboutPath[] = {no_such_file_or_directory,
                                      not_a_directory,
                                      is_a_directory,
                                      not_supported,
                                      filename_too_long,
                                      illegal_byte_sequence,
                                      too_many_symbolic_link_levels,
                                      permission_denied};
  return std::ranges::any_of(kAboutPath, [&](std::errc known) { return error == known; });
}

absl::Status ReadFailure(absl::string_view location, std::error_code error) {
  const absl::Status failure = CannotRead(location, error.message());
  return IsAboutPath(error) ? failure : AsStoreFailure(failure);
}

absl::Status WriteFailure(absl::string_view file, std::error_code error) {
  if (error == std::errc::file_exists) return CannotWrite(file, "it exists", absl::StatusCode::kAlreadyExists);
  const absl::Status failure = CannotWrite(file, error.message());
  return IsAboutPath(error) ? failure : AsStoreFailure(failure);
}

// Whether all that is in `folder` comes before `name`.
bool IsBehind(absl::string_view folder, absl::string_view name) {
  return folder < name && !absl::StartsWith(name, folder);
}

double SecondsWhenModified(const struct stat& facts) {
#ifdef __APPLE__
  const timespec& time = facts.st_mtimespec;
#else
  const timespec& time = facts.st_mtim;
#endif
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

struct CloseFolder {
  void operator()(DIR* folder) const { closedir(folder); }
};

// Null at the end, or with errno set on failure.
const dirent* NextItem(DIR& folder) {
  errno = 0;
  return readdir(&folder);
}

struct Entry {
  Object object;
  std::string path;  // With no link in it.
};

class DirectoryStore : public ObjectStore {
 public:
  DirectoryStore(fs::path root, StopCheck is_stopped) : root_(std::move(root)), is_stopped_(is_stopped) {}

  std::unique_ptr<const ObjectStore> StoppedBy(StopCheck is_stopped) const override {
    return std::make_unique<DirectoryStore>(root_, is_stopped);
  }

  absl::Status Walk(absl::string_view folder, absl::string_view after, Visitor visit) const override {
    return Start({.folder = std::string(folder), .after = after, .visit = visit});
  }

  absl::Status WalkPastObstacles(absl::string_view folder, Visitor visit, ObstacleVisitor obstructed) const override {
    return Start({.folder = std::string(folder), .visit = visit, .obstructed = obstructed});
  }

  absl::StatusOr<bool> Exists(absl::string_view location) const override {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(location));
    std::error_code error;
    const bool exists = fs::exists(path, error);
    if (error) return ReadFailure(location, error);
    return exists || fs::exists(FolderMarkOf(path.native()), error);  // Fails only if the mark's name is too long.
  }

  absl::StatusOr<std::string> Read(absl::string_view file, int64_t offset, int64_t length) const override {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(file));
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);  // Fails for a pipe, which it would block to open.
    if (error) return ReadFailure(file, error);
    if (offset < 0 || length < 0 || length > static_cast<int64_t>(size) - offset) return CannotRead(file, kShorter);
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return ReadFailure(file, LastError());
    const absl::Cleanup close_file = [descriptor] { close(descriptor); };
    std::string bytes(length, '\0');
    for (int64_t done = 0; done < length;) {
      const ssize_t count = pread(descriptor, &bytes[done], std::min(length - done, kMaxBytesPerRead), offset + done);
      if (count < 0) return ReadFailure(file, LastError());
      if (count == 0) return CannotRead(file, kShorter);
      done += count;
    }
    return bytes;
  }

  absl::StatusOr<std::string> ReadWhole(absl::string_view file, int64_t limit) const override {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(file));
    std::error_code error;
    const auto size = static_cast<int64_t>(fs::file_size(path, error));
    if (error) return ReadFailure(file, error);
    if (size > limit) return CannotRead(file, absl::StrCat("it is over the limit of ", limit, " bytes"));
    return Read(file, 0, size);
  }

  absl::Status Put(absl::string_view file, absl::string_view bytes) const override {
    ASSIGN_OR_RETURN(const Location location, ParseLocation(file));
    if (location.key.empty() || location.key.back() == '/') return CannotWrite(file, "it names a folder");
    if (std::error_code error; !location.bucket.empty() && !fs::is_directory(root_ / location.bucket, error)) {
      if (error && !IsAboutPath(error)) return WriteFailure(file, error);
      return CannotWrite(file, absl::StrCat("there is no bucket ", location.bucket), absl::StatusCode::kNotFound);
    }
    const absl::StatusOr<fs::path> path = Resolve(file);
    if (!path.ok())
      return GlueError({ExceptionName(path.status()), path.status().code()},
                       absl::StrCat("Cannot write", absl::StripPrefix(path.status().message(), "Cannot read")));
    const std::error_code error = CreateBeneath(root_, path->lexically_relative(root_), bytes);
    return error ? WriteFailure(file, error) : absl::OkStatus();
  }

  absl::StatusOr<std::string> PathForReaders(absl::string_view file) const override {
    ASSIGN_OR_RETURN(const fs::path path, PathOf(file));
    if (!absl::StartsWith(file, "s3")) RETURN_IF_ERROR(Confine(path, file).status());
    return path.native();
  }

 private:
  struct Walker {
    // Returns the error, unless the walk goes on past it.
    absl::Status Meet(const std::string& name, const absl::Status& error) const {
      if (!obstructed || name.empty() || !absl::IsInvalidArgument(error)) return error;
      (*obstructed)(name, error);
      return absl::OkStatus();
    }

    std::string folder;
    absl::string_view after;
    Visitor visit;
    std::optional<ObstacleVisitor> obstructed;
    std::vector<std::string> above;  // The folders entered so far.
  };

  absl::Status Start(Walker walker) const {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(walker.folder));
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) return ReadFailure(walker.folder, error);
    if (!fs::is_directory(status)) return absl::OkStatus();
    walker.folder = AsFolder(walker.folder);
    walker.above = {std::string(absl::StripSuffix(path.native(), "/"))};
    return Descend(walker, "").status();
  }

  absl::StatusOr<fs::path> PathOf(absl::string_view text) const {
    ASSIGN_OR_RETURN(const Location location, ParseLocation(text));
    fs::path path = location.key;
    if (!location.bucket.empty()) path = absl::StrCat(root_.native(), "/", location.bucket, "/", location.key);
    // S3 would take it for a name, and a disk for the parent.
    if (std::ranges::count(path, "..") > 0) return CannotRead(text, "it has '..' in it");
    const std::string key = absl::StrCat("/", location.bucket, "/", location.key);
    if (!location.bucket.empty() && (absl::StrContains(key, "//") || absl::StrContains(key, "/./"))) {
      return CannotRead(text, "it has '//' or '/./' in it", "On S3 that is another folder than with one slash.");
    }
    std::error_code error;
    if (!location.bucket.empty() && !fs::is_directory(root_ / location.bucket, error)) {
      if (error && !IsAboutPath(error)) return ReadFailure(text, error);
      return CannotRead(text, absl::StrCat("there is no bucket ", location.bucket),
                        "A bucket is a folder directly under --s3-dir.");
    }
    return path;
  }

  absl::StatusOr<fs::path> Resolve(absl::string_view location) const {
    ASSIGN_OR_RETURN(const fs::path path, PathOf(location));
    ASSIGN_OR_RETURN(fs::path real, Confine(path, location));
    if (absl::StartsWith(location, "s3") && AsFolder(real.native()) != AsFolder(path.native())) {
      RETURN_IF_ERROR(CheckSpelling(path, location));
    }
    return real;
  }

  // A Mac's disk finds a name in any case, and gives the stored spelling as its canonical one.
  absl::Status CheckSpelling(const fs::path& path, absl::string_view location) const {
    fs::path asked = root_;
    for (const fs::path& name : path.lexically_relative(root_)) {
      if (name.empty() || name == ".") break;
      asked /= name;
      std::error_code error;
      const fs::path stored = fs::canonical(asked, error).filename();
      if (error) break;  // The rest does not exist.
      if (stored == name || fs::is_symlink(asked, error)) continue;
      return CannotRead(location, absl::StrCat("'", name.native(), "' is spelled '", stored.native(), "' on the disk"),
                        "This disk takes them for one name, but on S3 they are two.");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<fs::path> Confine(const fs::path& path, absl::string_view location) const {
    std::error_code error;
    fs::path real = fs::weakly_canonical(path, error);
    if (error) return ReadFailure(location, error);
    if (!IsWithin(real, root_)) return CannotRead(location, "it leads out of the folder that --s3-dir names");
    // What is left unresolved does not exist. A link to an unmounted disk must not pass for an empty folder.
    for (fs::path rest = real; !fs::exists(rest, error) && rest != root_; rest = rest.parent_path()) {
      if (fs::is_symlink(rest, error)) return CannotRead(location, "it is behind a link that leads nowhere");
    }
    return real;
  }

  // Follows a link, and adds the facts of a file or the slash of a folder. False if it was deleted just now.
  absl::StatusOr<bool> Inspect(const Walker& walker, Entry& entry) const {
    const std::string location = walker.folder + entry.object.name;
    struct stat facts{};
    int result = lstat(entry.path.c_str(), &facts);
    if (result == 0 && S_ISLNK(facts.st_mode)) {
      ASSIGN_OR_RETURN(const fs::path target, Confine(entry.path, location));
      entry.path = target.native();
      result = stat(entry.path.c_str(), &facts);
    }
    if (result != 0 && errno == ENOENT) return false;
    if (result != 0) return ReadFailure(location, LastError());
    if (S_ISDIR(facts.st_mode)) {
      entry.object.name += '/';
      return true;
    }
    if (!S_ISREG(facts.st_mode)) return CannotRead(location, "it is neither a file nor a folder");
    entry.object.size = facts.st_size;
    entry.object.modified = SecondsWhenModified(facts);
    return true;
  }

  // The files and folders in the innermost folder, whose name is `prefix`, in order.
  absl::StatusOr<std::vector<Entry>> List(const Walker& walker, const std::string& prefix) const {
    const std::string& path = walker.above.back();
    if (std::ranges::count(walker.above, path) > 1) {
      return CannotRead(walker.folder + prefix, "it is a link to a folder above it");
    }
    std::vector<Entry> entries;
    const std::unique_ptr<DIR, CloseFolder> folder(opendir(path.c_str()));
    if (folder == nullptr && errno == ENOENT) return entries;  // Deleted just now.
    if (folder == nullptr) return ReadFailure(walker.folder + prefix, LastError());
    while (const dirent* item = NextItem(*folder)) {
      const absl::string_view name = item->d_name;
      if (name == "." || name == "..") continue;
      Entry entry{{.name = absl::StrCat(prefix, name)}, absl::StrCat(AsFolder(path), name)};
      if (IsBehind(entry.object.name + '/', walker.after)) continue;
      if (item->d_type == DT_DIR) {
        entry.object.name += '/';
      } else if (const absl::StatusOr<bool> exists = Inspect(walker, entry); !exists.ok()) {
        if (!IsHidden(entry.object.name)) {
          RETURN_IF_ERROR(walker.Meet(entry.object.name, exists.status()));
          continue;
        }
      } else if (!*exists) {
        continue;
      }
      entries.push_back(std::move(entry));
    }
    if (errno != 0) return ReadFailure(walker.folder + prefix, LastError());
    std::ranges::sort(entries, {}, [](const Entry& entry) -> const std::string& { return entry.object.name; });
    return entries;
  }

  // Returns whether to go on.
  absl::StatusOr<bool> Descend(Walker& walker, const std::string& prefix) const {
    if (is_stopped_()) return Stopped();
    const absl::StatusOr<std::vector<Entry>> entries = List(walker, prefix);
    if (!entries.ok()) {
      if (!IsHidden(prefix)) RETURN_IF_ERROR(walker.Meet(prefix, entries.status()));
      return true;
    }
    for (const auto& [object, path] : *entries) {
      if (object.name > walker.after && !walker.visit(object)) return false;
      if (!object.IsFolder()) continue;
      walker.above.push_back(path);
      ASSIGN_OR_RETURN(const bool more, Descend(walker, object.name));
      if (!more) return false;
      walker.above.pop_back();
    }
    return true;
  }

  fs::path root_;
  StopCheck is_stopped_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ObjectStore>> OpenDirectoryStore(const fs::path& root) {
  std::error_code error;
  fs::path real = fs::canonical(root, error);
  if (error || !fs::is_directory(real, error)) {
    return absl::InvalidArgumentError(absl::StrCat("--s3-dir ", root.native(), " is not a folder"));
  }
  return std::make_unique<DirectoryStore>(std::move(real), NeverStopped);
}

}  // namespace gluepot::files
