#pragma once

#include <filesystem>
#include <system_error>

#include "absl/strings/string_view.h"

namespace gluepot::files {

// A file that is not synced is whole however the program ends, but may not be if the machine stops soon after.
enum class Syncing { kToDisk, kNone };

// Creates `root`/`relative` and the folders that it lacks, following no link below `root`. The file appears whole or
// not at all. Fails with file_exists if anything has its name.
std::error_code CreateBeneath(const std::filesystem::path& root, const std::filesystem::path& relative,
                              absl::string_view bytes, Syncing syncing = Syncing::kToDisk);

}  // namespace gluepot::files
