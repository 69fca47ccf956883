#pragma once

#include "server/api/api.h"
#include "server/http/connection.h"

namespace gluepot::http {

// Everything that the HTTP port serves. What `backend` refers to must outlive the handler.
Handler Routes(api::Backend backend);

}  // namespace gluepot::http
