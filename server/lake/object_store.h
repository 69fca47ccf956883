// Read-only access to where a table's files are.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gluepot::lake {

struct Object {
  // A folder's name ends in a slash.
  bool IsFolder() const { return !name.empty() && name.back() == '/'; }

  std::string name;  // Relative to the folder that was listed. On disk it need not be UTF-8.
  int64_t size = 0;
  std::string etag;     // Empty on disk.
  double modified = 0;  // Seconds since the epoch.
};

// Takes locations as Glue holds them, such as s3://bucket/key, with or without a folder's final slash. Thread-safe.
// A folder that does not exist is empty, as on S3. Any other trouble, a missing bucket included, is an
// InvalidInputException that names the location, so an empty listing can be trusted.
class ObjectStore {
 public:
  // Returns whether to go on.
  using Visitor = absl::FunctionRef<bool(const Object&)>;

  virtual ~ObjectStore() = default;

  // Visits all that is under `folder`, at any depth, in byte order, beginning after the name `after`. S3 shows a folder
  // only if it has a marker, so a caller finds folders in the names of files too.
  virtual absl::Status Walk(absl::string_view folder, absl::string_view after, Visitor visit) const = 0;

  // Whether there is a file or a folder, even an empty one, at `location`.
  virtual absl::StatusOr<bool> Exists(absl::string_view location) const = 0;

  // Exactly `length` bytes of the file, or an error.
  virtual absl::StatusOr<std::string> Read(absl::string_view file, int64_t offset, int64_t length) const = 0;

  // What another program on this machine opens to read the file: a path, or an s3:// URL.
  virtual absl::StatusOr<std::string> PathForReaders(absl::string_view file) const = 0;
};

}  // namespace gluepot::lake
