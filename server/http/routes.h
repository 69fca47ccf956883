#pragma once

#include "server/api/api.h"
#include "server/http/connection.h"

namespace gluepot::http {

// Everything that the HTTP port serves. `catalog` must outlive the handler.
Handler Routes(catalog::Catalog& catalog);

}  // namespace gluepot::http
