// A gRPC client for one catalog of a gluepot server.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/library/rpc.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"

namespace grpc {
class Channel;
}

namespace gluepot::client {

// No server answered, or it went away or stopped answering during the call.
inline constexpr Exception kConnectionError{"ConnectionError", absl::StatusCode::kUnavailable};

struct Options {
  std::string endpoint = "127.0.0.1:4571";  // HOST:PORT of either port, or the server's URL, or a space's.
  std::string account;                      // Empty for the server's default.
  std::string region;                       // Empty for the server's default.
  std::string access_key;                   // If a policy is attached to it, calls may do only what that allows.
  bool observer = false;  // Keeps calls out of the request log, and away from faults and awkward mode.
};

// Thread-safe. Copies share one connection, which never goes through a proxy. Calls block and are not retried. They
// may take any time while the server answers pings. ExceptionName and Hint tell more about a failed one.
class Client {
 public:
  // Fails if an option is malformed. The first call connects.
  static absl::StatusOr<Client> Create(Options options);

  // Include the header that defines `Request`, such as gluepot/v1/table.pb.h. `stop` cancels the call.
  template <typename Request>
  absl::StatusOr<ResponseTo<Request>> Call(const Request& request, const std::stop_token& stop = {}) const {
    ASSIGN_OR_RETURN(const std::string wire, CallEncoded(Rpc<Request>::kMethod, request.SerializeAsString(), stop));
    ResponseTo<Request> response;
    if (!response.ParseFromString(wire)) return absl::DataLossError("The server's reply is malformed.");
    return response;
  }

  // The same for encoded messages. `method` is a path such as "/gluepot.v1.Glue/GetTable".
  absl::StatusOr<std::string> CallEncoded(absl::string_view method, absl::string_view request,
                                          const std::stop_token& stop = {}) const;

  const Options& options() const { return options_; }

 private:
  Client(Options options, const std::string& address, std::string space);

  Options options_;
  std::string space_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace gluepot::client
