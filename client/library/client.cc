#include "client/library/client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/library/endpoint.h"
#include "proto/grpc_error/grpc_error.h"

namespace gluepot::client {
namespace {

constexpr int kConnectTimeoutMs = 3000;
constexpr int kPingIntervalMs = 5000;
constexpr int kPingTimeoutMs = 15000;

// gRPC aborts the process on metadata that is not printable ASCII.
absl::Status CheckMetadata(absl::string_view name, absl::string_view value) {
  if (std::ranges::all_of(value, absl::ascii_isgraph)) return absl::OkStatus();
  return GlueError(kInvalidInput, absl::StrCat("The ", name, " '", value, "' holds a space or is not plain ASCII."));
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& endpoint) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kConnectTimeoutMs);  // Despite its name, a time-out.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt("grpc.http2.ping_timeout_ms", kPingTimeoutMs);  // Newer versions wait for this one instead.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);      // No limit.
  return grpc::CreateCustomChannel("dns:///" + endpoint, grpc::InsecureChannelCredentials(), arguments);
}

// gRPC tells the causes apart only in its message.
absl::Status ConnectionError(absl::string_view endpoint, absl::string_view cause) {
  if (absl::StrContains(cause, "Connection refused")) {
    return GlueError(kConnectionError, absl::StrCat("No server answers at ", endpoint, "."),
                     "Start gluepot-server, or give the endpoint of one that is running.");
  }
  if (absl::StrContains(cause, "keepalive") || absl::StrContains(cause, "ping timeout")) {
    return GlueError(kConnectionError, absl::StrCat("The server at ", endpoint, " has stopped answering."),
                     "It may be suspended. If it goes on, it may still carry out this call.");
  }
  if (absl::StrContains(cause, "failed to connect")) {
    return GlueError(
        kConnectionError, absl::StrCat("No gRPC server answers at ", endpoint, "."),
        "Give an address of the server's ready line. Before version 0.2.0, only the one after \"grpc\" will do.");
  }
  return GlueError(kConnectionError, absl::StrCat("The connection to ", endpoint, " failed: ", cause));
}

absl::StatusOr<std::string> Flatten(const grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  RETURN_IF_ERROR(FromGrpcStatus(buffer.Dump(&slices)));
  std::string bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  return bytes;
}

}  // namespace

absl::StatusOr<Client> Client::Create(Options options) {
  ASSIGN_OR_RETURN(Endpoint endpoint, ParseEndpoint(options.endpoint));
  RETURN_IF_ERROR(CheckMetadata("account", options.account));
  RETURN_IF_ERROR(CheckMetadata("region", options.region));
  RETURN_IF_ERROR(CheckMetadata("access key", options.access_key));
  return Client(std::move(options), endpoint.address, std::move(endpoint.space));
}

Client::Client(Options options, const std::string& address, std::string space)
    : options_(std::move(options)), space_(std::move(space)), channel_(OpenChannel(address)) {}

absl::StatusOr<std::string> Client::CallEncoded(absl::string_view method, absl::string_view request,
                                                const std::stop_token& stop) const {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  if (!space_.empty()) context.AddMetadata("gluepot-space", space_);
  if (!options_.account.empty()) context.AddMetadata("gluepot-account", options_.account);
  if (!options_.region.empty()) context.AddMetadata("gluepot-region", options_.region);
  if (!options_.access_key.empty()) context.AddMetadata("gluepot-access-key", options_.access_key);
  if (options_.observer) context.AddMetadata("gluepot-observer", "true");

  const grpc::Slice slice(request.data(), request.size());
  const std::string path(method);
  grpc::GenericStub stub(channel_);
  const auto call = stub.PrepareUnaryCall(&context, path, grpc::ByteBuffer(&slice, 1), &queue);
  grpc::ByteBuffer response;
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, &status);
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);

  if (status.ok()) return Flatten(response);
  if (status.error_code() == grpc::StatusCode::UNAVAILABLE && status.error_details().empty()) {
    return ConnectionError(options_.endpoint, status.error_message());
  }
  return FromGrpcStatus(status);
}

}  // namespace gluepot::client
