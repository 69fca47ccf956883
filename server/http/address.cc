#include "server/http/address.h"

#include <netdb.h>

#include <array>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gluepot::http {

absl::StatusOr<std::string> ResolveHost(absl::string_view host) {
  const auto failure = [host](int code) {
    return absl::InvalidArgumentError(absl::StrCat("cannot resolve host '", host, "': ", gai_strerror(code)));
  };
  const std::string name(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
  addrinfo* first = nullptr;
  if (const int code = getaddrinfo(name.c_str(), nullptr, nullptr, &first); code != 0) return failure(code);
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);

  const addrinfo* chosen = first;
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = first;

  std::array<char, NI_MAXHOST> text{};
  const int code =
      getnameinfo(chosen->ai_addr, chosen->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  if (code != 0) return failure(code);
  return std::string(text.data());
}

bool IsLoopback(absl::string_view address) {
  return address == "::1" || absl::StartsWith(absl::StripPrefix(address, "::ffff:"), "127.");
}

std::string JoinHostPort(absl::string_view address, uint16_t port) {
  return absl::StrContains(address, ':') ? absl::StrCat("[", address, "]:", port) : absl::StrCat(address, ":", port);
}

}  // namespace gluepot::http
