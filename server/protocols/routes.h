#pragma once

#include "server/api/api.h"
#include "server/api/spaces.h"
#include "server/http/service.h"

namespace gluepot::protocols {

// Everything that the HTTP port serves. `backend` and `spaces` must outlive it.
http::Service Routes(api::Backend& backend, api::Spaces& spaces, absl::string_view grpc_endpoint,
                     std::vector<std::string> allowed_hosts = {});

}  // namespace gluepot::protocols
