#pragma once

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/http/request.h"
#include "server/http/response.h"

namespace gluepot::http {

// Why the server itself does not take a request.
struct Refusal {
  int status;
  std::string cause;
  absl::string_view cure;
};

// What a server serves. All are called on many threads at once.
struct Service {
  // Slow work should stop once `caller_gone` says yes.
  std::function<Response(const Request& request, absl::FunctionRef<bool()> caller_gone)> answer;
  // Words and logs a refusal.
  std::function<Response(const Refusal& refusal)> refuse;
  // If set, it is given each connection that begins as HTTP/2 does, unread, as a descriptor that does not block.
  std::function<void(int descriptor)> adopt_http2;
};

}  // namespace gluepot::http
