#include "server/http/socket.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <memory>
#include <system_error>

#include "absl/time/time.h"

namespace gluepot::http {
namespace {

// How long one send may block. macOS ignores MSG_DONTWAIT on a send.
constexpr absl::Duration kSendSlice = absl::Milliseconds(20);

// What poll says once the peer has closed its side, even if there are bytes left to read.
#ifdef POLLRDHUP
constexpr short kPeerClosed = POLLRDHUP;
#else
constexpr short kPeerClosed = POLLHUP;
#endif

absl::Status LastError() { return absl::UnavailableError(std::system_category().message(errno)); }

template <typename Value>
bool SetOption(int descriptor, int level, int option, const Value& value) {
  return setsockopt(descriptor, level, option, &value, sizeof(value)) == 0;
}

bool Poll(absl::Span<pollfd> wanted, Clock::time_point deadline) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    const int ready = poll(wanted.data(), wanted.size(), static_cast<int>(std::min<int64_t>(left, INT_MAX)));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

bool WaitFor(int descriptor, short event, Clock::time_point deadline) {
  pollfd wanted{.fd = descriptor, .events = event};
  return Poll({&wanted, 1}, deadline);
}

size_t ReceiveFrom(int descriptor, absl::Span<char> buffer, int flags) {
  while (true) {
    const ssize_t count = recv(descriptor, buffer.data(), buffer.size(), flags);
    if (count >= 0) return count;
    if (errno != EINTR) return 0;
  }
}

iovec ToIovec(absl::string_view bytes) { return {const_cast<char*>(bytes.data()), bytes.size()}; }

}  // namespace

absl::StatusOr<Socket> Socket::Listen(const std::string& address, uint16_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* parsed = nullptr;
  if (const int code = getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &parsed); code != 0) {
    return absl::InvalidArgumentError(gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(parsed, freeaddrinfo);

  Socket listener(socket(parsed->ai_family, SOCK_STREAM, 0));
  const int descriptor = listener.descriptor_;
  // SO_REUSEADDR lets a restarted server bind while the connections of the last one wind down.
  if (descriptor < 0 || !SetOption(descriptor, SOL_SOCKET, SO_REUSEADDR, 1) ||
      fcntl(descriptor, F_SETFL, O_NONBLOCK) != 0 || bind(descriptor, parsed->ai_addr, parsed->ai_addrlen) != 0 ||
      listen(descriptor, SOMAXCONN) != 0) {
    return LastError();
  }
  return listener;
}

std::pair<Socket, Socket> Socket::Pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw std::system_error(errno, std::generic_category());
  return {Socket(ends[0]), Socket(ends[1])};
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

uint16_t Socket::LocalPort() const {
  sockaddr_in6 address{};  // Large enough for IPv4 too, whose port is at the same place.
  socklen_t size = sizeof(address);
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

absl::StatusOr<Socket> Socket::Accept(std::chrono::milliseconds idle_time) const {
  Socket client(accept(descriptor_, nullptr, nullptr));
  const int descriptor = client.descriptor_;
  if (descriptor < 0 && errno != EAGAIN && errno != ECONNABORTED) return LastError();
  // On macOS the socket inherits O_NONBLOCK, and takes no option once its client has reset it.
  // A time-out on the socket itself saves a poll before every request.
  if (descriptor < 0 || fcntl(descriptor, F_SETFL, 0) != 0 || !SetOption(descriptor, IPPROTO_TCP, TCP_NODELAY, 1) ||
      !SetOption(descriptor, SOL_SOCKET, SO_RCVTIMEO, absl::ToTimeval(absl::FromChrono(idle_time))) ||
      !SetOption(descriptor, SOL_SOCKET, SO_SNDTIMEO, absl::ToTimeval(kSendSlice))) {
    return absl::AbortedError("no client is there");
  }
  return client;
}

size_t Socket::Receive(absl::Span<char> buffer) const { return ReceiveFrom(descriptor_, buffer, /*flags=*/0); }

size_t Socket::Peek(absl::Span<char> buffer) const { return ReceiveFrom(descriptor_, buffer, MSG_PEEK); }

int Socket::HandOver() const {
  const int copy = fcntl(descriptor_, F_SETFL, O_NONBLOCK) == 0 ? dup(descriptor_) : -1;
  if (copy < 0) throw std::system_error(errno, std::generic_category());
  return copy;
}

bool Socket::WaitToReceive(Clock::time_point deadline) const { return WaitFor(descriptor_, POLLIN, deadline); }

std::vector<bool> Socket::WaitForAny(absl::Span<const Socket* const> sockets, Clock::time_point deadline) {
  std::vector<pollfd> wanted;
  for (const Socket* socket : sockets) wanted.push_back({.fd = socket->descriptor_, .events = POLLIN});
  Poll(absl::MakeSpan(wanted), deadline);
  std::vector<bool> ready(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) ready[i] = wanted[i].revents != 0;
  return ready;
}

bool Socket::Send(absl::string_view head, absl::string_view body, std::chrono::milliseconds time) const {
  const Clock::time_point deadline = Clock::now() + time;
  do {
    std::array parts = {ToIovec(head), ToIovec(body)};
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t result = sendmsg(descriptor_, &message, MSG_NOSIGNAL);
    if (result < 0 && errno != EAGAIN && errno != EINTR) return false;
    const size_t sent = std::max<ssize_t>(result, 0);
    const size_t of_head = std::min(sent, head.size());
    head.remove_prefix(of_head);
    body.remove_prefix(sent - of_head);
    if (head.empty() && body.empty()) return true;
  } while (WaitFor(descriptor_, POLLOUT, deadline));
  return false;
}

bool Socket::HungUp() const {
  pollfd wanted{.fd = descriptor_, .events = POLLIN | kPeerClosed};
  return poll(&wanted, 1, 0) > 0 && (wanted.revents & ~POLLIN) != 0;
}

void Socket::StopReceiving() const { shutdown(descriptor_, SHUT_RD); }

void Socket::StopSending() const { shutdown(descriptor_, SHUT_WR); }

}  // namespace gluepot::http
