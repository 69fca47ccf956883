#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gluepot::http {

// The numeric address of `host`, which is a name or an address, IPv6 with or without brackets. Of a name's several
// addresses an IPv4 one is taken, since every client can reach it.
absl::StatusOr<std::string> ResolveHost(absl::string_view host);

// `address` is one that ResolveHost returned.
bool IsLoopback(absl::string_view address);

// As in a URL: "127.0.0.1:80" or "[::1]:80".
std::string JoinHostPort(absl::string_view address, uint16_t port);

}  // namespace gluepot::http
