#pragma once

#include "gluepot/v1/fixture.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

// Nothing is held between pages. A token carries a hash of the records so far, and the last page compares it with the
// whole catalog in its own view.
absl::StatusOr<v1::ExportCatalogResponse> ExportCatalog(const Call& call, v1::ExportCatalogRequest& request);

}  // namespace gluepot::catalog
