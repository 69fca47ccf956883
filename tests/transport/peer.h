#pragma once

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace gluepot::tests {

inline constexpr absl::Duration kPatience = absl::Seconds(30);  // Far below the default limits.

// A raw TCP connection to a server on loopback.
class Peer {
 public:
  explicit Peer(uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval patience = absl::ToTimeval(kPatience);
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(descriptor_); }

  void Send(absl::string_view bytes) const { send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  bool HasReply() const {
    char byte = 0;
    return recv(descriptor_, &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
  }

  std::string ReadUntilClosed() const {
    std::string received;
    std::array<char, 65536> buffer{};
    ssize_t count = 0;
    while ((count = recv(descriptor_, buffer.data(), buffer.size(), 0)) > 0) received.append(buffer.data(), count);
    EXPECT_FALSE(count < 0 && errno == EAGAIN) << "The server kept the connection open";
    return received;
  }

 private:
  int descriptor_;
};

}  // namespace gluepot::tests
