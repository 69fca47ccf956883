// The operation table. To add an operation: a message pair and an RPC in the .proto files, a handler, and a row here.
// One of Glue's also needs a row in operation_traits.cc.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace google::protobuf {
class Message;
class MethodDescriptor;
}  // namespace google::protobuf

namespace gluepot::lake {
struct Call;
}

namespace gluepot::api {

struct Operation {
  const google::protobuf::MethodDescriptor* method;
  const google::protobuf::Message* request_prototype;
  // Takes a request made from the prototype, and returns the encoded response.
  absl::StatusOr<std::string> (*run)(const lake::Call& call, google::protobuf::Message& request);
};

absl::Span<const Operation> Operations();

}  // namespace gluepot::api
