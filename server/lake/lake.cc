#include "server/lake/lake.h"

#include "proto/glue_error.h"

namespace gluepot::lake {

absl::StatusOr<const ObjectStore*> Lake::store() const {
  if (store_ != nullptr) return store_.get();
  return GlueError(
      kInvalidInput, "The server has no access to data files: start it with --s3-dir DIR or --s3-endpoint URL.",
      "--s3-dir reads s3://bucket/key from DIR/bucket/key, and --s3-endpoint from an S3-compatible server.");
}

}  // namespace gluepot::lake
