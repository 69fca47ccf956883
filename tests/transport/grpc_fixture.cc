#include "tests/transport/grpc_fixture.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "absl/strings/str_cat.h"
#include "proto/codec/json.h"
#include "proto/status_macros.h"

namespace gluepot::tests {
namespace {

absl::Status ToStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace

std::string JsonArray(int count, absl::FunctionRef<std::string(int)> item) {
  std::string json = "[";
  for (int i = 0; i < count; ++i) absl::StrAppend(&json, i == 0 ? "" : ",", item(i));
  return json + "]";
}

void GrpcFixture::Start(const rpc::Limits& limits, int max_request_bytes) {
  server_ = rpc::Server::Start(catalog_.backend(), spaces_, "127.0.0.1:0", max_request_bytes, limits).value();
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  channel_ = grpc::CreateCustomChannel(absl::StrCat("ipv4:127.0.0.1:", server_->port()),
                                       grpc::InsecureChannelCredentials(), arguments);
}

absl::StatusOr<std::string> GrpcFixture::Call(absl::string_view operation, absl::string_view json,
                                              std::chrono::milliseconds time) const {
  ASSIGN_OR_RETURN(const auto* method, api::FindMethod("Glue", operation));
  ASSIGN_OR_RETURN(const std::string request, codec::JsonToWire(*method->input_type(), json));
  const grpc::Slice slice(request);
  const std::string path = absl::StrCat("/gluepot.v1.Glue/", operation);
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + time);
  const auto call = grpc::GenericStub(channel_).PrepareUnaryCall(&context, path, grpc::ByteBuffer(&slice, 1), &queue);
  grpc::ByteBuffer response;
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);
  RETURN_IF_ERROR(ToStatus(status));
  grpc::Slice bytes;
  RETURN_IF_ERROR(ToStatus(response.DumpToSingleSlice(&bytes)));
  return std::string(bytes.begin(), bytes.end());
}

}  // namespace gluepot::tests
