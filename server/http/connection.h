#pragma once

#include <functional>

#include "absl/functional/function_ref.h"
#include "server/http/request.h"
#include "server/http/response.h"
#include "server/http/socket.h"

namespace gluepot::http {

// Called on many threads at once. Slow work should stop once `caller_gone` says yes.
using Handler = std::function<Response(const Request& request, absl::FunctionRef<bool()> caller_gone)>;

// Answers the HTTP/1 requests on `socket` in order, until the peer leaves, idles or breaks the protocol.
void ServeConnection(const Socket& socket, const Handler& handler);

}  // namespace gluepot::http
