#include "server/athena/query.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"

namespace gluepot::athena {
namespace {

constexpr absl::string_view kErrorTypePayload = "gluepot/athena-error-type";
constexpr int kOurLimitErrorType = 1200;  // Athena's for a query that is not supported.

}  // namespace

absl::Status WithErrorType(absl::Status error, int error_type) {
  // Clang and GCC spell the constructor that takes a std::string differently, so a sanitized build could not link it.
  const std::string number = absl::StrCat(error_type);
  error.SetPayload(kErrorTypePayload, absl::Cord(number));
  return error;
}

absl::Status QueryFailure(absl::string_view name, absl::string_view message, int error_type, absl::string_view hint) {
  return WithErrorType(GlueError(kInvalidInput, absl::StrCat(name, ": ", message), hint), error_type);
}

absl::Status OurLimit(absl::string_view what, absl::string_view hint) {
  return WithErrorType(GlueError(kNotImplemented, absl::StrCat("GLUEPOT_LIMIT: ", what), hint), kOurLimitErrorType);
}

std::optional<int> ErrorTypeOf(const absl::Status& error) {
  const auto payload = error.GetPayload(kErrorTypePayload);
  if (int error_type = 0; payload && absl::SimpleAtoi(std::string(*payload), &error_type)) return error_type;
  return std::nullopt;
}

}  // namespace gluepot::athena
