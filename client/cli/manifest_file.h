// A manifest as CSV or JSON, written and read back.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gluepot/v1/manifest.pb.h"

namespace gluepot::cli {

// The columns path, size, etag and modified, then one for each partition key.
void PrintManifestAsCsv(const v1::ListDataFilesResponse& manifest);

// Reads either form. From CSV it takes the files without their partition values.
absl::StatusOr<v1::ListDataFilesResponse> ReadManifest(const std::string& path);

}  // namespace gluepot::cli
