#include <iostream>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/json_input.h"
#include "client/cli/json_output.h"
#include "gluepot/v1/admin.pb.h"
#include "gluepot/v1/glue.pb.h"
#include "proto/fixture_files/text_file.h"

namespace gluepot::cli {
namespace {

constexpr Argument kOperation{"OPERATION", Argument::Kind::kRequired, "Its name in Glue's API, such as GetTable", "",
                              OperationChoices};
constexpr Argument kRequest{"JSON", Argument::Kind::kOptional,
                            "The request ({} if left out), @FILE, or - for standard input"};
constexpr size_t kMaxRequestBytes = size_t{64} << 20;

struct Operation {
  absl::string_view name;
  const char* method;
  const google::protobuf::Descriptor* (*request)();
  const google::protobuf::Descriptor* (*response)();
};

#define GLUEPOT_OPERATION(service, name) \
  {#name, client::Rpc<v1::name##Request>::kMethod, v1::name##Request::descriptor, v1::name##Response::descriptor},
constexpr Operation kOperations[] = {GLUEPOT_FOR_EACH_RPC(GLUEPOT_OPERATION)};
#undef GLUEPOT_OPERATION

absl::StatusOr<Operation> FindOperation(absl::string_view name) {
  for (const Operation& operation : kOperations) {
    if (operation.name == name) return operation;
  }
  const Choices names = OperationChoices({}, name);
  return WithSuggestion(
      GlueError(kNotImplemented, absl::StrCat("gluepot has no operation ", name, " that `call` can make"),
                absl::StrCat("Athena's and Lake Formation's need an AWS client. It has: ", absl::StrJoin(names, ", "))),
      name, names);
}

absl::StatusOr<std::string> ReadRequest(const Invocation& invocation) {
  if (!invocation.Has(kRequest)) return "{}";
  const std::string& text = invocation.Text(kRequest);
  if (text == "@") return GlueError(kUsageError, "@ must be followed by a file's name, such as @table.json");
  if (text.starts_with('@')) return codec::ReadTextFile(text.substr(1), kMaxRequestBytes);
  if (text != "-") return text;
  std::ostringstream input;
  input << std::cin.rdbuf();
  return input.str();
}

absl::Status Call(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const Operation operation, FindOperation(invocation.Text(kOperation)));
  ASSIGN_OR_RETURN(const std::string json, ReadRequest(invocation));
  ASSIGN_OR_RETURN(const std::string request, EncodeRequest(*operation.request(), json));
  ASSIGN_OR_RETURN(const std::string response, invocation.client.CallEncoded(operation.method, request));
  return PrintJson(*operation.response(), response);
}

}  // namespace

Command CallCommand() {
  return {
      .name = "call",
      .summary = "Call an operation of Glue's or gluepot's with JSON, and print the reply",
      .examples = {R"(gluepot call CreateDatabase '{"DatabaseInput": {"Name": "sales"}}')",
                   "gluepot call CreateTable @table.json"},
      .arguments = {kOperation, kRequest},
      .run = Call,
  };
}

}  // namespace gluepot::cli
