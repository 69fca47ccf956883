#include "server/files/s3/connection.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"

namespace gluepot::files {
namespace {

absl::Status Unreachable(absl::string_view cause) {
  return absl::UnavailableError(absl::StrCat("cannot be reached (", cause, ")"));
}

absl::Status Unreachable(int error) { return Unreachable(std::generic_category().message(error)); }

}  // namespace

absl::Status TimedOut() { return absl::DeadlineExceededError("did not answer in time"); }

absl::StatusOr<TlsContext> MakeTlsContext(const std::string& ca_file) {
  TlsContext tls(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (tls == nullptr) return absl::InternalError("OpenSSL cannot start");
  SSL_CTX_set_min_proto_version(tls.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(tls.get(), SSL_VERIFY_PEER, nullptr);
  const int loaded = ca_file.empty() ? SSL_CTX_set_default_verify_paths(tls.get())
                                     : SSL_CTX_load_verify_locations(tls.get(), ca_file.c_str(), nullptr);
  if (loaded != 1) return absl::InvalidArgumentError("AWS_CA_BUNDLE is not a file of PEM certificates: " + ca_file);
  return tls;
}

void Connection::Close::operator()(BIO* stream) const { BIO_free_all(stream); }

Connection::Connection(int descriptor, std::chrono::seconds timeout)
    : descriptor_(descriptor), timeout_(timeout), stream_(BIO_new_socket(descriptor, BIO_CLOSE)) {}

absl::StatusOr<Connection> Connection::Open(const Endpoint& endpoint, const TlsContext& tls,
                                            std::chrono::seconds timeout, StopCheck is_stopped) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(endpoint.host.c_str(), endpoint.port.c_str(), &hints, &found); error != 0) {
    return Unreachable(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
  absl::Status status = Unreachable("it has no address");
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    const int descriptor = socket(address->ai_family, SOCK_STREAM, 0);
    if (descriptor < 0) {
      status = Unreachable(errno);
      continue;
    }
    Connection connection(descriptor, timeout);
    status = connection.Connect(*address, is_stopped);
    if (!status.ok()) continue;
    if (tls != nullptr) RETURN_IF_ERROR(connection.StartTls(endpoint.host, *tls, is_stopped));
    return connection;
  }
  return status;
}

absl::Status Connection::Connect(const addrinfo& address, StopCheck is_stopped) const {
  if (fcntl(descriptor_, F_SETFL, O_NONBLOCK) != 0) return Unreachable(errno);
  // Or the end of a request would wait for what went before it to be acknowledged.
  const int on = 1;
  if (setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) return Unreachable(errno);
  if (connect(descriptor_, address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS) return Unreachable(errno);
  RETURN_IF_ERROR(Await(POLLOUT, is_stopped));
  int error = 0;
  socklen_t size = sizeof error;
  if (getsockopt(descriptor_, SOL_SOCKET, SO_ERROR, &error, &size) != 0) error = errno;
  return error == 0 ? absl::OkStatus() : Unreachable(error);
}

absl::Status Connection::StartTls(const std::string& host, SSL_CTX& tls, StopCheck is_stopped) {
  ERR_clear_error();
  stream_.reset(BIO_push(BIO_new_ssl(&tls, /*client=*/1), stream_.release()));
  SSL* session = nullptr;
  BIO_get_ssl(stream_.get(), &session);
  if (session == nullptr) return Failure();
  const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
  if (!is_address &&
      (SSL_set1_host(session, host.c_str()) != 1 || SSL_set_tlsext_host_name(session, host.c_str()) != 1)) {
    return Failure();
  }
  absl::Status status;
  while (status.ok() && BIO_do_handshake(stream_.get()) != 1) status = AwaitStream(is_stopped);
  const long verdict = SSL_get_verify_result(session);
  if (verdict == X509_V_OK) return status;
  return absl::FailedPreconditionError(absl::StrCat("has a certificate that is not trusted (",
                                                    X509_verify_cert_error_string(verdict), "; see AWS_CA_BUNDLE)"));
}

absl::Status Connection::Send(absl::string_view bytes, StopCheck is_stopped) {
  ERR_clear_error();
  for (size_t sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    while (BIO_write_ex(stream_.get(), bytes.data(), bytes.size(), &sent) != 1)
      RETURN_IF_ERROR(AwaitStream(is_stopped));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Connection::Receive(std::string& buffer, StopCheck is_stopped) {
  ERR_clear_error();
  std::array<char, size_t{32} * 1024> bytes;
  int count = 0;
  while ((count = BIO_read(stream_.get(), bytes.data(), bytes.size())) < 0) RETURN_IF_ERROR(AwaitStream(is_stopped));
  buffer.append(bytes.data(), count);
  return count > 0;
}

absl::Status Connection::Await(short events, StopCheck is_stopped) const {
  ASSIGN_OR_RETURN(const bool is_ready, AwaitSocket(descriptor_, events, timeout_, is_stopped));
  return is_ready ? absl::OkStatus() : TimedOut();
}

absl::Status Connection::AwaitStream(StopCheck is_stopped) const {
  if (!BIO_should_retry(stream_.get())) return Failure();
  return Await(BIO_should_write(stream_.get()) ? POLLOUT : POLLIN, is_stopped);
}

absl::Status Connection::Failure() {
  const char* tls_reason = ERR_reason_error_string(ERR_peek_error());
  return absl::UnavailableError(absl::StrCat(
      "broke the connection (", tls_reason != nullptr ? tls_reason : std::generic_category().message(errno), ")"));
}

}  // namespace gluepot::files
