#include "server/lake/connection.h"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"

namespace gluepot::lake {
namespace {

absl::Status Unreachable(absl::string_view cause) {
  return absl::UnavailableError(absl::StrCat("cannot be reached (", cause, ")"));
}

absl::StatusOr<int> Connect(const Endpoint& endpoint, std::chrono::seconds timeout) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(endpoint.host.c_str(), endpoint.port.c_str(), &hints, &found); error != 0) {
    return Unreachable(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
  const timeval limit{.tv_sec = timeout.count()};
  int error = 0;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    const int descriptor = socket(address->ai_family, SOCK_STREAM, 0);
    if (descriptor >= 0 && setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
        setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&  // Bounds connect too.
        connect(descriptor, address->ai_addr, address->ai_addrlen) == 0) {
      return descriptor;
    }
    error = errno;
    if (descriptor >= 0) close(descriptor);
  }
  return error == EINPROGRESS ? TimedOut() : Unreachable(std::generic_category().message(error));
}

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

absl::StatusOr<Connection> Connection::Open(const Endpoint& endpoint, const TlsContext& tls,
                                            std::chrono::seconds timeout) {
  ASSIGN_OR_RETURN(const int descriptor, Connect(endpoint, timeout));
  Connection connection(BIO_new_socket(descriptor, BIO_CLOSE));
  if (tls != nullptr) RETURN_IF_ERROR(connection.StartTls(endpoint.host, *tls));
  return connection;
}

absl::Status Connection::StartTls(const std::string& host, SSL_CTX& tls) {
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
  if (BIO_do_handshake(stream_.get()) == 1) return absl::OkStatus();
  const long verdict = SSL_get_verify_result(session);
  if (verdict == X509_V_OK) return Failure();
  return absl::UnavailableError(absl::StrCat("has a certificate that is not trusted (",
                                             X509_verify_cert_error_string(verdict), "; see AWS_CA_BUNDLE)"));
}

absl::Status Connection::Send(absl::string_view bytes) {
  ERR_clear_error();
  for (size_t sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    if (BIO_write_ex(stream_.get(), bytes.data(), bytes.size(), &sent) != 1) return Failure();
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Connection::Receive(std::string& buffer) {
  ERR_clear_error();
  std::array<char, size_t{32} * 1024> bytes;
  const int count = BIO_read(stream_.get(), bytes.data(), bytes.size());
  if (count < 0) return Failure();
  buffer.append(bytes.data(), count);
  return count > 0;
}

absl::Status Connection::Failure() const {
  if (BIO_should_retry(stream_.get())) return TimedOut();
  const char* tls_reason = ERR_reason_error_string(ERR_peek_error());
  return absl::UnavailableError(absl::StrCat(
      "broke the connection (", tls_reason != nullptr ? tls_reason : std::generic_category().message(errno), ")"));
}

}  // namespace gluepot::lake
