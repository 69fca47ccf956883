#include "server/aids/log/item_errors.h"

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gluepot/v1/common.pb.h"
#include "proto/codec/schema.h"
#include "proto/glue_error.h"
#include "server/calls/page.h"

namespace gluepot::aids {
namespace {

using codec::Member;

}  // namespace

ItemErrors::ItemErrors(const google::protobuf::MethodDescriptor& method) {
  const google::protobuf::FieldDescriptor* errors = method.output_type()->FindFieldByName("errors");
  if (errors == nullptr || errors->message_type() == nullptr) return;
  errors_ = errors->number();
  for (const Member& member : codec::SchemaOf(*errors->message_type()).members) {
    if (member.field->message_type() == v1::ErrorDetail::descriptor()) detail_ = member.number;
  }
  // The items are the request's last list. One before it names the partition that they belong to.
  for (const Member& member : codec::SchemaOf(*method.input_type()).members) {
    if (member.shape == Member::Shape::kList) items_ = member.number;
  }
}

absl::Status ItemErrors::Summarize(absl::string_view request, absl::string_view reply) const {
  if (errors_ == 0) return absl::OkStatus();
  const std::vector<absl::string_view> errors = calls::TextsIn(reply, errors_);
  if (errors.empty()) return absl::OkStatus();
  const std::string detail = calls::TextIn(errors.front(), detail_);
  const std::string exception = calls::TextIn(detail, v1::ErrorDetail::kErrorCodeFieldNumber);
  return GlueError(
      {exception, absl::StatusCode::kUnknown},
      absl::StrCat(errors.size(), " of ", calls::TextsIn(request, items_).size(),
                   " items failed. The first: ", calls::TextIn(detail, v1::ErrorDetail::kErrorMessageFieldNumber)),
      "The call itself succeeded, so the client raised nothing. Its reply lists these items in Errors.");
}

}  // namespace gluepot::aids
