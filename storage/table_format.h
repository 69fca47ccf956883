// The format of RocksDB's table files, which every build must write alike. Private to storage/.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace gluepot::storage {

class DataFolder;

// The newest that RocksDB 7.8, the oldest that we support, reads.
inline constexpr uint32_t kTableFormat = 5;

// An error if a table file is in a format that this build's RocksDB does not know. RocksDB itself calls that damage.
absl::Status RefuseNewerTables(const DataFolder& folder);

}  // namespace gluepot::storage
