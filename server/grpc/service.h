#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <deque>
#include <string>

#include "server/api/api.h"
#include "server/api/spaces.h"

namespace gluepot::rpc {

// A gRPC service whose methods pass encoded messages to and from api::Handle. Unlike a generated service, it builds no
// message, so stored rows go out as they are.
class Service final : public grpc::Service {
 public:
  // `running_calls` is the tally that all services keep against `max_running_calls`.
  Service(api::Backend& backend, api::Spaces& spaces, std::atomic<int>& running_calls, int max_running_calls)
      : backend_(backend), spaces_(spaces), running_calls_(running_calls), max_running_calls_(max_running_calls) {}

  // All methods must be of one service, and be added before the server starts.
  void Add(const google::protobuf::MethodDescriptor& method);

 private:
  grpc::Status Answer(const google::protobuf::MethodDescriptor& method, const grpc::ServerContext& context,
                      const grpc::ByteBuffer& request, grpc::ByteBuffer& response);

  api::Backend& backend_;
  api::Spaces& spaces_;
  std::atomic<int>& running_calls_;
  int max_running_calls_;
  std::deque<std::string> paths_;  // gRPC keeps pointers to these.
};

}  // namespace gluepot::rpc
