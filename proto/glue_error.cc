#include "proto/glue_error.h"

#include "absl/strings/cord.h"

namespace gluepot {
namespace {

constexpr absl::string_view kNamePayload = "gluepot/exception";
constexpr absl::string_view kHintPayload = "gluepot/hint";

}  // namespace

absl::Status GlueError(const Exception& exception, absl::string_view message, absl::string_view hint) {
  absl::Status error(exception.code, message);
  error.SetPayload(kNamePayload, absl::Cord(exception.name));
  if (!hint.empty()) error.SetPayload(kHintPayload, absl::Cord(hint));
  return error;
}

std::string ExceptionName(const absl::Status& error) {
  return std::string(error.GetPayload(kNamePayload).value_or(absl::Cord(kInternalService.name)));
}

std::string Hint(const absl::Status& error) {
  return std::string(error.GetPayload(kHintPayload).value_or(absl::Cord()));
}

}  // namespace gluepot
