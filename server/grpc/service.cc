#include "server/grpc/service.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/support/method_handler.h>

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "proto/grpc_error/grpc_error.h"
#include "server/threads/full_stack.h"

namespace gluepot::rpc {
namespace {

using google::protobuf::MethodDescriptor;
using grpc::ByteBuffer;

constexpr char kSpaceKey[] = "gluepot-space";

absl::string_view Metadata(const grpc::ServerContext& context, const char* key) {
  const auto entry = context.client_metadata().find(key);
  if (entry == context.client_metadata().end()) return {};
  return {entry->second.data(), entry->second.size()};
}

api::Credentials CredentialsOf(const grpc::ServerContext& context) {
  return {Metadata(context, "gluepot-account"), Metadata(context, "gluepot-region"),
          Metadata(context, "gluepot-access-key"), Metadata(context, "gluepot-observer")};
}

// Does not copy: gRPC frees `bytes` once they are sent.
ByteBuffer ToByteBuffer(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* sent) { delete static_cast<std::string*>(sent); }, owned);
  return {&slice, 1};
}

grpc::Status RunCall(api::Backend& backend, const MethodDescriptor& method, const grpc::ServerContext& context,
                     const ByteBuffer& request, ByteBuffer& response) {
  grpc::Slice bytes;
  if (!request.TrySingleSlice(&bytes).ok()) {
    if (grpc::Status joined = request.DumpToSingleSlice(&bytes); !joined.ok()) return joined;
  }
  absl::StatusOr<std::string> reply;
  const absl::Status ran = threads::RunOnFullStack([&] {
    reply = api::Handle(backend, method, CredentialsOf(context),
                        {reinterpret_cast<const char*>(bytes.begin()), bytes.size()},
                        [&context] { return context.IsCancelled(); });
  });
  if (!ran.ok()) return ToGrpcStatus(GlueError(kThrottling, ran.message(), "Try again, with fewer calls at once."));
  if (!reply.ok()) return ToGrpcStatus(reply.status());
  response = ToByteBuffer(*std::move(reply));
  return grpc::Status::OK;
}

}  // namespace

grpc::Status Service::Answer(const MethodDescriptor& method, const grpc::ServerContext& context,
                             const ByteBuffer& request, ByteBuffer& response) {
  std::shared_ptr<api::Backend> space;
  if (context.client_metadata().contains(kSpaceKey)) {  // An empty id must not lead to the server's own backend.
    absl::StatusOr<std::shared_ptr<api::Backend>> found = spaces_.Use(Metadata(context, kSpaceKey));
    if (!found.ok()) return ToGrpcStatus(found.status());
    space = *std::move(found);
  }
  api::Backend& backend = space != nullptr ? *space : backend_;

  const absl::Cleanup leave = [this] { --running_calls_; };
  if (++running_calls_ <= max_running_calls_) return RunCall(backend, method, context, request, response);
  const std::string message =
      absl::StrCat("The server is at its limit of ", max_running_calls_, " running gRPC calls.");
  const absl::Status error = GlueError(kThrottling, message, "Try again, with fewer calls at once.");
  api::LogRefusedCall(backend, CredentialsOf(context), method.name(), method.service()->name() == "Glue", error);
  return ToGrpcStatus(error);
}

void Service::Add(const MethodDescriptor& method) {
  const std::string& path = paths_.emplace_back(absl::StrCat("/", method.service()->full_name(), "/", method.name()));
  const auto answer = [&method](Service* service, grpc::ServerContext* context, const ByteBuffer* request,
                                ByteBuffer* response) {
    return service->Answer(method, *context, *request, *response);
  };
  AddMethod(new grpc::internal::RpcServiceMethod(
      path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC,
      new grpc::internal::RpcMethodHandler<Service, ByteBuffer, ByteBuffer>(answer, this)));
}

}  // namespace gluepot::rpc
