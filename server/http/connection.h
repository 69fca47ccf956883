#pragma once

#include <atomic>

#include "server/http/limits.h"
#include "server/http/service.h"
#include "server/http/socket.h"

namespace gluepot::http {

// Answers the HTTP/1 requests on `socket` in order, until the peer leaves, idles or breaks the protocol. A connection
// of HTTP/2 goes to the service instead, if that takes them.
// `large_body_bytes` is the tally that all connections keep against the limit of that name.
void ServeConnection(const Socket& socket, const Service& service, const Limits& limits,
                     std::atomic<size_t>& large_body_bytes);

}  // namespace gluepot::http
