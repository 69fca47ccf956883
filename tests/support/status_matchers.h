#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/status/statusor.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"

namespace gluepot::tests {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <class T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "is OK") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

// `message` is a string or a matcher of one.
MATCHER_P2(IsRefused, exception, message, "is refused") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return !status.ok() && ExceptionName(status) == exception.name &&
         testing::Matches(message)(std::string(status.message()));
}

}  // namespace gluepot::tests

#define ASSERT_OK(expression) ASSERT_THAT(expression, ::gluepot::tests::IsOk())
#define EXPECT_OK(expression) EXPECT_THAT(expression, ::gluepot::tests::IsOk())
