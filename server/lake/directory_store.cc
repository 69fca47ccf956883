#include "server/lake/directory_store.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "server/lake/location.h"

namespace gluepot::lake {
namespace {

namespace fs = std::filesystem;

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return absl::StartsWith(AsFolder(path.native()), AsFolder(folder.native()));
}

std::string LastError() { return std::generic_category().message(errno); }

struct Entry {
  Object object;
  fs::path path;  // With no link in it.
};

class DirectoryStore : public ObjectStore {
 public:
  explicit DirectoryStore(fs::path root) : root_(std::move(root)) {}

  absl::Status Walk(absl::string_view folder, absl::string_view after, Visitor visit) const override {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(folder));
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) return CannotRead(folder, error.message());
    if (!fs::is_directory(status)) return absl::OkStatus();
    Walker walker{.folder = AsFolder(folder), .after = after, .visit = visit, .above = {path}};
    return Descend(walker, "").status();
  }

  absl::StatusOr<std::string> Read(absl::string_view file, int64_t offset, int64_t length) const override {
    ASSIGN_OR_RETURN(const fs::path path, Resolve(file));
    std::ifstream stream(path, std::ios::binary);
    if (!stream) return CannotRead(file, LastError());
    std::string bytes(length, '\0');
    if (!stream.seekg(offset).read(bytes.data(), length)) return CannotRead(file, "it is shorter than it was listed");
    return bytes;
  }

  absl::StatusOr<std::string> PathForReaders(absl::string_view file) const override {
    ASSIGN_OR_RETURN(const fs::path path, PathOf(file));
    return path.native();
  }

 private:
  struct Walker {
    std::string folder;
    absl::string_view after;
    Visitor visit;
    std::vector<fs::path> above;  // The folders entered so far.
  };

  absl::StatusOr<fs::path> PathOf(absl::string_view text) const {
    ASSIGN_OR_RETURN(const Location location, ParseLocation(text));
    fs::path path = location.key;
    if (!location.bucket.empty()) path = absl::StrCat(root_.native(), "/", location.bucket, "/", location.key);
    // S3 would take it for a name, and a disk for the parent.
    if (std::ranges::count(path, "..") > 0) return CannotRead(text, "it has '..' in it");
    std::error_code error;
    if (!location.bucket.empty() && !fs::is_directory(root_ / location.bucket, error)) {
      return CannotRead(text, absl::StrCat("there is no bucket ", location.bucket),
                        "A bucket is a folder directly under --s3-dir.");
    }
    return path;
  }

  absl::StatusOr<fs::path> Resolve(absl::string_view location) const {
    ASSIGN_OR_RETURN(const fs::path path, PathOf(location));
    return Confine(path, location);
  }

  absl::StatusOr<fs::path> Confine(const fs::path& path, absl::string_view location) const {
    std::error_code error;
    fs::path real = fs::weakly_canonical(path, error);
    if (error) return CannotRead(location, error.message());
    if (!IsWithin(real, root_)) return CannotRead(location, "it leads out of the folder that --s3-dir names");
    // What is left unresolved does not exist. A link to an unmounted disk must not pass for an empty folder.
    for (fs::path rest = real; !fs::exists(rest, error) && rest != root_; rest = rest.parent_path()) {
      if (fs::is_symlink(rest, error)) return CannotRead(location, "it is behind a link that leads nowhere");
    }
    return real;
  }

  // The files and folders in the innermost folder, whose name is `prefix`, in order.
  absl::StatusOr<std::vector<Entry>> List(const Walker& walker, const std::string& prefix) const {
    std::vector<Entry> entries;
    std::error_code error;
    for (fs::directory_iterator it(walker.above.back(), error); !error && it != fs::end(it); it.increment(error)) {
      Entry entry{{.name = prefix + it->path().filename().native()}, it->path()};
      const std::string location = walker.folder + entry.object.name;
      if (it->is_symlink(error)) {
        ASSIGN_OR_RETURN(entry.path, Confine(entry.path, location));
      }
      struct stat facts{};
      if (stat(entry.path.c_str(), &facts) != 0) {
        if (errno == ENOENT) continue;  // Deleted just now.
        return CannotRead(location, LastError());
      }
      if (S_ISDIR(facts.st_mode)) {
        entry.object.name += '/';
      } else if (S_ISREG(facts.st_mode)) {
        entry.object.size = facts.st_size;
        entry.object.modified =
            static_cast<double>(facts.st_mtim.tv_sec) + static_cast<double>(facts.st_mtim.tv_nsec) / 1e9;
      } else {
        return CannotRead(location, "it is neither a file nor a folder");
      }
      entries.push_back(std::move(entry));
    }
    if (error) return CannotRead(walker.folder + prefix, error.message());
    std::ranges::sort(entries, {}, [](const Entry& entry) -> const std::string& { return entry.object.name; });
    return entries;
  }

  // Returns whether to go on.
  absl::StatusOr<bool> Descend(Walker& walker, const std::string& prefix) const {
    ASSIGN_OR_RETURN(const std::vector<Entry> entries, List(walker, prefix));
    for (const auto& [object, path] : entries) {
      const bool is_due = object.name > walker.after;
      if (is_due && !walker.visit(object)) return false;
      if (!object.IsFolder() || !(is_due || absl::StartsWith(walker.after, object.name))) continue;
      if (std::ranges::count(walker.above, path) > 0) {
        return CannotRead(walker.folder + object.name, "it is a link to a folder above it");
      }
      walker.above.push_back(path);
      ASSIGN_OR_RETURN(const bool more, Descend(walker, object.name));
      if (!more) return false;
      walker.above.pop_back();
    }
    return true;
  }

  fs::path root_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ObjectStore>> OpenDirectoryStore(const fs::path& root) {
  std::error_code error;
  fs::path real = fs::canonical(root, error);
  if (error || !fs::is_directory(real, error)) {
    return absl::InvalidArgumentError(absl::StrCat("--s3-dir ", root.native(), " is not a folder"));
  }
  return std::make_unique<DirectoryStore>(std::move(real));
}

}  // namespace gluepot::lake
