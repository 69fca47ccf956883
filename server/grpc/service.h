#pragma once

#include <grpcpp/impl/service_type.h>

#include <deque>
#include <string>

#include "server/api/api.h"

namespace gluepot::rpc {

// A gRPC service whose methods pass encoded messages to and from api::Handle. Unlike a generated service, it builds no
// message, so stored rows go out as they are.
class Service final : public grpc::Service {
 public:
  explicit Service(catalog::Catalog& catalog) : catalog_(catalog) {}

  // All methods must be of one service, and be added before the server starts.
  void Add(const google::protobuf::MethodDescriptor& method);

 private:
  catalog::Catalog& catalog_;
  std::deque<std::string> paths_;  // gRPC keeps pointers to these.
};

}  // namespace gluepot::rpc
