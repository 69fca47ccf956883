// A target that fails on one word of filter.dict said twice, to test the driver.

#include <cstdint>
#include <cstdlib>

#include "absl/strings/match.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (absl::StrContains({reinterpret_cast<const char*>(data), size}, "NOT NOT ")) std::abort();
  return 0;
}
