// Glue's calls on catalogs. Every call has had its CatalogId checked, so it is the root's.
#pragma once

#include "gluepot/v1/root_catalog.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::GetCatalogResponse> GetCatalog(const catalog::Call& call, v1::GetCatalogRequest& request);
absl::StatusOr<v1::GetCatalogsResponse> GetCatalogs(const catalog::Call& call, v1::GetCatalogsRequest& request);

// These always refuse.
absl::StatusOr<v1::CreateCatalogResponse> CreateCatalog(const catalog::Call& call, v1::CreateCatalogRequest& request);
absl::StatusOr<v1::UpdateCatalogResponse> UpdateCatalog(const catalog::Call& call, v1::UpdateCatalogRequest& request);
absl::StatusOr<v1::DeleteCatalogResponse> DeleteCatalog(const catalog::Call& call, v1::DeleteCatalogRequest& request);

}  // namespace gluepot::glue
