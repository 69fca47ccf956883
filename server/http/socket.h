// TCP sockets whose every wait has an end.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace gluepot::http {

using Clock = std::chrono::steady_clock;

// Owns a descriptor. One thread uses it, but any thread may call the Stop functions to wake that one,
// unless the socket is a listener.
class Socket {
 public:
  // `address` is numeric. Port 0 takes any free port.
  static absl::StatusOr<Socket> Listen(const std::string& address, uint16_t port);

  // Two sockets that are connected to each other. Throws std::system_error if there are no descriptors to be had.
  static std::pair<Socket, Socket> Pair();

  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  uint16_t LocalPort() const;

  // Does not block: fails with ABORTED if no client is there. `idle_time` is for the new socket's Receive.
  absl::StatusOr<Socket> Accept(std::chrono::milliseconds idle_time) const;

  // Waits up to the idle time for bytes, and returns how many it stored: 0 if none came or none ever will.
  size_t Receive(absl::Span<char> buffer) const;

  // The same, but the bytes stay to be received.
  size_t Peek(absl::Span<char> buffer) const;

  // A descriptor of the same connection, which the caller must close. From now on neither blocks. Throws
  // std::system_error if there is no descriptor to be had.
  int HandOver() const;

  // False if `deadline` passes while Receive would still block.
  bool WaitToReceive(Clock::time_point deadline) const;

  // Waits until one of `sockets` has something for Receive or Accept, or until `deadline`. Says for each if it has.
  static std::vector<bool> WaitForAny(absl::Span<const Socket* const> sockets, Clock::time_point deadline);

  // False if the peer has gone or has not taken it all within `time`.
  bool Send(absl::string_view head, absl::string_view body, std::chrono::milliseconds time) const;

  // Whether the peer has closed its side, or StopReceiving was called. Does not block.
  bool HungUp() const;

  void StopReceiving() const;
  void StopSending() const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace gluepot::http
