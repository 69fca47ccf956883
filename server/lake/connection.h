// A connection to a server, with or without TLS, whose every wait has an end.
#pragma once

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/lake/http_client.h"

namespace gluepot::lake {

using TlsContext = std::shared_ptr<SSL_CTX>;

// Trusts the authorities in `ca_file` or, if that is empty, the system's.
absl::StatusOr<TlsContext> MakeTlsContext(const std::string& ca_file);

// A time-out is DEADLINE_EXCEEDED, and any other failure UNAVAILABLE.
class Connection {
 public:
  // `tls` is null for plain HTTP.
  static absl::StatusOr<Connection> Open(const Endpoint& endpoint, const TlsContext& tls, std::chrono::seconds timeout);

  absl::Status Send(absl::string_view bytes);
  // Appends what has arrived. False if the server has closed the connection.
  absl::StatusOr<bool> Receive(std::string& buffer);

 private:
  struct Close {
    void operator()(BIO* stream) const;
  };

  explicit Connection(BIO* stream) : stream_(stream) {}
  absl::Status StartTls(const std::string& host, SSL_CTX& tls);
  absl::Status Failure() const;

  std::unique_ptr<BIO, Close> stream_;
};

absl::Status TimedOut();

}  // namespace gluepot::lake
