#include "server/http/glue_json.h"

#include <google/protobuf/descriptor.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/codec/json.h"
#include "proto/glue_error.h"
#include "proto/printable.h"
#include "proto/status_macros.h"

namespace gluepot::http {
namespace {

using google::protobuf::MethodDescriptor;

struct Call {
  const MethodDescriptor* method = nullptr;
  catalog::Caller caller;
  std::string request;
};

absl::StatusOr<const MethodDescriptor*> FindTarget(absl::string_view target) {
  if (absl::ConsumePrefix(&target, "AWSGlue.")) return api::FindMethod("Glue", Printable(target));
  if (absl::ConsumePrefix(&target, "Gluepot.")) return api::FindMethod("Admin", Printable(target));
  if (target.empty()) {
    return GlueError(kUnknownOperation, "The request has no X-Amz-Target header.",
                     "Name the operation, as in X-Amz-Target: AWSGlue.GetDatabases. If this call was meant for another "
                     "service, such as S3 or STS, point only the Glue endpoint here.");
  }
  return GlueError(kUnknownOperation, absl::StrCat(Printable(target), " is not an operation of Glue."),
                   "Targets start with AWSGlue. or Gluepot. Point only the Glue endpoint here.");
}

// Removes and returns what follows the last slash.
absl::string_view PopPart(absl::string_view& path) {
  const size_t slash = path.rfind('/');
  if (slash == absl::string_view::npos) return {};
  const absl::string_view part = path.substr(slash + 1);
  path = path.substr(0, slash);
  return part;
}

// Reads "AWS4-HMAC-SHA256 Credential=KEY/DATE/REGION/SERVICE/aws4_request, ...", from the right: KEY is any text.
absl::StatusOr<catalog::Caller> IdentifySigner(const Request& request) {
  const absl::string_view authorization = request.authorization;
  constexpr absl::string_view kStart = "Credential=";
  const size_t start = authorization.find(kStart);
  const size_t end = authorization.find("/aws4_request", start);
  if (end == absl::string_view::npos) return api::IdentifyCaller({}, {}, {}, request.observer);

  absl::string_view key = absl::StripPrefix(authorization.substr(start, end - start), kStart);
  PopPart(key);
  const absl::string_view region = PopPart(key);
  PopPart(key);
  return api::IdentifyCaller({}, Printable(region), key, request.observer);
}

absl::StatusOr<Call> Decode(const Request& request) {
  Call call;
  ASSIGN_OR_RETURN(call.method, FindTarget(request.amz_target));
  ASSIGN_OR_RETURN(call.caller, IdentifySigner(request));
  ASSIGN_OR_RETURN(call.request, codec::JsonToWire(*call.method->input_type(), request.body));
  return call;
}

Response Fail(const Request& request, const absl::Status& error) {
  const absl::string_view operation = absl::StripPrefix(request.amz_target, "AWSGlue.");
  api::LogRefusal(operation.empty() ? "HTTP" : Printable(operation), error);
  return ErrorResponse(error);
}

}  // namespace

Response AnswerCall(api::Backend backend, const Request& request, absl::FunctionRef<bool()> caller_gone) {
  const absl::StatusOr<Call> call = Decode(request);
  if (!call.ok()) {
    const absl::StatusOr<catalog::Caller> caller = IdentifySigner(request);
    if (absl::string_view operation = request.amz_target; caller.ok() && absl::ConsumePrefix(&operation, "AWSGlue.")) {
      api::RecordRefusal(backend, *caller, operation, call.status());
    }
    return Fail(request, call.status());
  }

  const absl::StatusOr<std::string> reply =
      api::Handle(backend, *call->method, call->caller, call->request, caller_gone);
  if (!reply.ok()) return ErrorResponse(reply.status());

  Response response;
  const absl::Status written = codec::AppendWireAsJson(*call->method->output_type(), *reply, response.body);
  if (!written.ok()) return Fail(request, written);
  return response;
}

}  // namespace gluepot::http
