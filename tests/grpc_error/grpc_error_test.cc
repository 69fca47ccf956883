#include "proto/grpc_error/grpc_error.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "proto/glue_error.h"

namespace gluepot {
namespace {

TEST(GrpcErrorTest, AGlueErrorArrivesWhole) {
  for (const char* hint : {"", "Create it first."}) {
    const absl::Status error = GlueError(kEntityNotFound, "Table t not found.", hint);
    EXPECT_EQ(ToGrpcStatus(error).error_code(), grpc::StatusCode::NOT_FOUND);
    EXPECT_EQ(FromGrpcStatus(ToGrpcStatus(error)), error);
  }
}

TEST(GrpcErrorTest, OtherStatusesKeepCodeAndMessage) {
  EXPECT_EQ(FromGrpcStatus(ToGrpcStatus(absl::OkStatus())), absl::OkStatus());
  EXPECT_EQ(FromGrpcStatus({grpc::StatusCode::UNAVAILABLE, "no server"}), absl::UnavailableError("no server"));
  EXPECT_EQ(FromGrpcStatus({grpc::StatusCode::ABORTED, "odd", "\xff"}), absl::AbortedError("odd"));
}

TEST(GrpcErrorTest, LongTextLosesItsMiddleButNoPartOfACharacter) {
  std::string text = "start";
  for (int i = 0; i < 5000; ++i) text += "🙂";
  text += "end";
  const absl::Status error = FromGrpcStatus(ToGrpcStatus(GlueError(kInvalidInput, text, text)));
  for (const std::string& cut : {std::string(error.message()), Hint(error)}) {
    EXPECT_LE(cut.size(), 1024U);
    EXPECT_THAT(cut, testing::MatchesRegex("start(🙂)+ \\.\\.\\. (🙂)+end"));
  }
}

}  // namespace
}  // namespace gluepot
