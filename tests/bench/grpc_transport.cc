#include <google/protobuf/descriptor.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/library/client.h"
#include "proto/codec/json.h"
#include "tests/bench/transport.h"

namespace gluepot::bench {
namespace {

class Grpc : public Transport {
 public:
  explicit Grpc(client::Client client) : client_(std::move(client)) {}

  absl::StatusOr<Reply> Call(const std::string& name, const std::string& json) override {
    const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName("gluepot.v1." + name);
    if (method == nullptr) return absl::InvalidArgumentError("no such method: " + name);
    const std::string path = absl::StrCat("/", method->service()->full_name(), "/", method->name());
    ASSIGN_OR_RETURN(const std::string request, codec::JsonToWire(*method->input_type(), json));
    const Clock::time_point start = Clock::now();
    ASSIGN_OR_RETURN(const std::string wire, client_.CallEncoded(path, request));
    Reply reply{.seconds = SecondsSince(start)};
    RETURN_IF_ERROR(codec::AppendWireAsJson(*method->output_type(), wire, reply.json));
    return reply;
  }

 private:
  client::Client client_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Transport>> GrpcTransport(int port) {
  ASSIGN_OR_RETURN(client::Client client, client::Client::Create({.endpoint = absl::StrCat("127.0.0.1:", port)}));
  return std::make_unique<Grpc>(std::move(client));
}

}  // namespace gluepot::bench
