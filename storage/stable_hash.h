#pragma once

#include <cstdint>

#include "absl/strings/string_view.h"

namespace gluepot::storage {

// The same in every run and build, which absl::Hash is not. FNV-1a, with its high bits mixed into the low ones.
inline uint64_t StableHash(absl::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

}  // namespace gluepot::storage
