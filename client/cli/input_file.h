#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace gluepot::cli {

// A whole UTF-8 file without its byte order mark, or for "-" standard input.
absl::StatusOr<std::string> ReadTextFile(const std::string& path, size_t max_bytes);

}  // namespace gluepot::cli
