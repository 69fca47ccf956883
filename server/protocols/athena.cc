#include "server/protocols/athena.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/codec/json.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"
#include "server/aids/log/call_log.h"
#include "server/catalog/encoding.h"
#include "server/http/target.h"
#include "server/athena/operations.h"
#include "server/protocols/glue_errors.h"
#include "server/protocols/signature.h"
#include "server/validation/validation.h"

namespace gluepot::protocols {
namespace {

using Members = http::Target::Members;

constexpr absl::string_view kAthenaTarget = "AmazonAthena.";
// Nearly all of a request is its statement, of which each character may be an escape.
constexpr size_t kMaxAthenaBodyBytes = size_t{4} << 20;

// As on Athena, a member that the request does not have is passed over.
absl::Status SetMembers(const Members& members, google::protobuf::Message& request) {
  const google::protobuf::Descriptor& type = *request.GetDescriptor();
  const google::protobuf::Reflection& reflection = *request.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = type.field(i);
    for (const auto& [name, value] : members) {
      if (name != field->json_name()) continue;
      const bool is_text = field->type() == google::protobuf::FieldDescriptor::TYPE_STRING && IsUtf8(value);
      if (is_text) {
        field->is_repeated() ? reflection.AddString(&request, field, value)
                             : reflection.SetString(&request, field, value);
      } else if (int number = 0;
                 field->type() == google::protobuf::FieldDescriptor::TYPE_INT32 && absl::SimpleAtoi(value, &number)) {
        reflection.SetInt32(&request, field, number);
      } else {
        return GlueError(kAthenaInvalidInput, absl::StrCat("The URL has a bad value for ", name, "."));
      }
    }
  }
  return absl::OkStatus();
}

template <class Response, class Request>
absl::StatusOr<std::string> RunAsJson(absl::StatusOr<Response> (*handler)(const api::Invoker&, const Request&),
                                      const api::Invoker& call, absl::string_view body, const Members& members) {
  if (body.size() > kMaxAthenaBodyBytes)
    return GlueError(kAthenaInvalidInput, "The request is too large: a QueryString has at most 262144 bytes.");
  ASSIGN_OR_RETURN(const std::string wire, codec::JsonToWire(*Request::descriptor(), body.empty() ? "{}" : body));
  ASSIGN_OR_RETURN(Request request, catalog::Parse<Request>(wire));
  RETURN_IF_ERROR(SetMembers(members, request));
  RETURN_IF_ERROR(validation::Validate(request, catalog::Serialize(request)));
  ASSIGN_OR_RETURN(const Response response, handler(call, request));
  std::string json;
  RETURN_IF_ERROR(codec::AppendWireAsJson(*Response::descriptor(), catalog::Serialize(response), json));
  return json;
}

template <auto kHandler>
absl::StatusOr<std::string> AsJson(const api::Invoker& call, absl::string_view body, const Members& members) {
  return RunAsJson(kHandler, call, body, members);
}

struct AthenaOperation {
  absl::string_view name;
  absl::string_view method;
  absl::string_view path;
  absl::StatusOr<std::string> (*run)(const api::Invoker&, absl::string_view, const Members&);
};

constexpr AthenaOperation kAthenaOperations[] = {
    {"StartQueryExecution", "POST", "query-executions", AsJson<StartQueryExecution>},
    {"GetQueryExecution", "GET", "query-executions/{QueryExecutionId}", AsJson<GetQueryExecution>},
    {"BatchGetQueryExecution", "POST", "batch-get-query-executions", AsJson<BatchGetQueryExecution>},
    {"ListQueryExecutions", "GET", "query-executions", AsJson<ListQueryExecutions>},
    {"StopQueryExecution", "POST", "query-executions/{QueryExecutionId}/stop", AsJson<StopQueryExecution>},
    {"GetQueryResults", "GET", "query-executions/{QueryExecutionId}/results", AsJson<GetQueryResults>},
    {"GetWorkGroup", "GET", "workgroups/{WorkGroup}", AsJson<GetWorkGroup>},
    {"ListWorkGroups", "GET", "workgroups", AsJson<ListWorkGroups>},
    {"ListDatabases", "GET", "data-catalogs/{CatalogName}/databases", AsJson<ListDatabases>},
    {"GetDatabase", "GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}", AsJson<GetDatabase>},
    {"ListTableMetadata", "GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables",
     AsJson<ListTableMetadata>},
    {"GetTableMetadata", "GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables/{TableName}",
     AsJson<GetTableMetadata>},
};

absl::StatusOr<std::string> RunAthena(const api::Invoker& call, const http::Request& request) {
  absl::string_view name = request.Header("X-Amz-Target");
  const bool has_target = absl::ConsumePrefix(&name, kAthenaTarget) && request.method == "POST";
  const absl::StatusOr<http::Target> target = http::Target::Of(request);
  if (!target.ok()) return GlueError(kAthenaInvalidInput, target.status().message());
  for (const AthenaOperation& operation : kAthenaOperations) {
    if (has_target && operation.name == name) return operation.run(call, request.body, {});
    if (has_target || operation.method != request.method) continue;
    if (const std::optional<Members> members = target->Match(operation.path))
      return operation.run(call, request.body, *members);
  }
  return GlueError(kNotImplemented,
                   absl::StrCat("gluepot does not implement Athena's ",
                                Printable(has_target ? std::string(name) : request.method + " " + request.path)),
                   "Of Athena, it serves what DDL needs: see docs/athena.md.");
}

http::Response RefuseAthena(const absl::Status& error) {
  aids::LogRefusal("Athena", error);
  const std::string exception = ExceptionName(error);
  if (exception == kMetadataException.name || exception == kNotImplemented.name || exception == kSerialization.name)
    return ErrorResponse(error);
  if (exception == kInternalService.name) {
    http::Response response = ErrorResponse(GlueError({"InternalServerException", error.code()}, error.message()));
    response.status = http::kInternalServerError;
    return response;
  }
  http::Response response =
      ErrorResponse(GlueError({"InvalidRequestException", error.code()}, error.message(), Hint(error)));
  response.body.pop_back();
  absl::StrAppend(&response.body, R"(,"AthenaErrorCode":")",
                  absl::EndsWith(exception, "Exception") ? kAthenaInvalidInput.name : exception, "\"}");
  return response;
}

}  // namespace

bool IsForAthena(const http::Request& request) {
  const absl::string_view target = request.Header("X-Amz-Target");
  return target.empty() ? absl::StrContains(request.Header("Authorization"), "/athena/aws4_request")
                        : absl::StartsWith(target, kAthenaTarget);
}

http::Response AnswerAthena(api::Backend& backend, const http::Request& request,
                            absl::FunctionRef<bool()> caller_gone) {
  const absl::StatusOr<catalog::Caller> caller = api::Identify(backend, SignerOf(request));
  if (!caller.ok()) return RefuseAthena(caller.status());
  absl::StatusOr<std::string> json = RunAthena({backend, *caller, caller_gone}, request);
  if (!json.ok()) return RefuseAthena(json.status());
  return {.body = *std::move(json), .content_type = request.path == "/" ? kAwsJson : kPlainJson};
}

}  // namespace gluepot::protocols
