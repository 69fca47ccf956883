// Catalogs are never shared between accounts.
#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

// Refuses a CatalogId that is neither empty nor the caller's, as Glue does when nothing has been granted.
absl::Status CheckCatalogId(const Call& call, absl::string_view catalog_id, absl::string_view operation);

// Whether a listing with this ResourceShareType shows one of the caller's own databases or tables.
inline bool MatchesShareType(absl::string_view share_type, bool federated) {
  return share_type != "FOREIGN" && (share_type != "FEDERATED" || federated);
}

}  // namespace gluepot::catalog
