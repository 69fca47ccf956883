// Private to storage/.
#pragma once

#include <rocksdb/env.h>

#include <memory>

namespace gluepot::storage {

// RocksDB's default, but with the right free space. RocksDB multiplies the free blocks by the preferred size of a
// write, which on macOS is 256 blocks.
std::shared_ptr<rocksdb::Env> NewSystemEnv();

}  // namespace gluepot::storage
