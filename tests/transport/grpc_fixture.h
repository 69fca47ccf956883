#pragma once

#include <gmock/gmock.h>
#include <grpcpp/channel.h>

#include <chrono>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/grpc/server.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {

// The JSON of item(0) to item(count - 1), as an array.
std::string JsonArray(int count, absl::FunctionRef<std::string(int)> item);

// A gRPC server on `catalog_`, and a client that keeps gRPC's stock limit of 4 MiB for a reply.
class GrpcFixture : public testing::Test {
 protected:
  static constexpr std::chrono::seconds kPatience{60};

  void Start(const rpc::Limits& limits = {}, int max_request_bytes = 64 << 20);

  // Returns the encoded response.
  absl::StatusOr<std::string> Call(absl::string_view operation, absl::string_view json,
                                   std::chrono::milliseconds time = kPatience) const;

  TestCatalog catalog_;
  api::Spaces spaces_;
  std::unique_ptr<rpc::Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace gluepot::tests
