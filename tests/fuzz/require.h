// What the fuzz targets assert with. A failure aborts, which makes libFuzzer or driver.cc keep the input.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "proto/glue_error.h"
#include "proto/support/utf8.h"

#define REQUIRE(condition) ((condition) ? void() : ::gluepot::fuzz::Fail(__FILE__, __LINE__, #condition))

namespace gluepot::fuzz {

[[noreturn]] inline void Fail(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
  std::abort();
}

// The error blames the caller, gives a cause, and can be sent over either protocol.
inline void RequireRefusal(const absl::Status& error) {
  REQUIRE(!error.ok());
  REQUIRE(ExceptionName(error) != kInternalService.name);
  REQUIRE(!error.message().empty() || !Hint(error).empty());
  REQUIRE(IsUtf8(error.message()));
  REQUIRE(IsUtf8(Hint(error)));
}

}  // namespace gluepot::fuzz
