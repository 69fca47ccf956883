#pragma once

#include <atomic>
#include <functional>

#include "absl/functional/function_ref.h"
#include "server/http/limits.h"
#include "server/http/request.h"
#include "server/http/response.h"
#include "server/http/socket.h"

namespace gluepot::http {

// Called on many threads at once. Slow work should stop once `caller_gone` says yes.
using Handler = std::function<Response(const Request& request, absl::FunctionRef<bool()> caller_gone)>;

// Answers the HTTP/1 requests on `socket` in order, until the peer leaves, idles or breaks the protocol.
// `large_body_bytes` is the tally that all connections keep against the limit of that name.
void ServeConnection(const Socket& socket, const Handler& handler, const Limits& limits,
                     std::atomic<size_t>& large_body_bytes);

}  // namespace gluepot::http
