#include "server/glue/root_catalog.h"

#include "server/catalog/errors.h"
#include "server/catalog/sharing.h"

namespace gluepot::glue {
namespace {

v1::RootCatalog RootOf(const catalog::Caller& caller) {
  v1::RootCatalog root;
  root.set_catalog_id(caller.account);
  root.set_name(caller.account);
  root.set_resource_arn(caller.ArnOf("glue", "catalog"));
  return root;
}

}  // namespace

absl::StatusOr<v1::GetCatalogResponse> GetCatalog(const catalog::Call& call, v1::GetCatalogRequest& /*request*/) {
  v1::GetCatalogResponse response;
  *response.mutable_catalog() = RootOf(call.caller);
  return response;
}

absl::StatusOr<v1::GetCatalogsResponse> GetCatalogs(const catalog::Call& call, v1::GetCatalogsRequest& request) {
  RETURN_IF_ERROR(catalog::CheckCatalogId(call, request.parent_catalog_id()));
  if (!request.next_token().empty()) return catalog::InvalidToken("GetCatalogs has one page.");
  if (request.include_root() && request.has_parent_catalog_id())
    return GlueError(kInvalidInput, "IncludeRoot cannot be combined with ParentCatalogId.");
  v1::GetCatalogsResponse response;
  if (request.include_root()) *response.add_catalog_list() = RootOf(call.caller);
  return response;
}

absl::StatusOr<v1::CreateCatalogResponse> CreateCatalog(const catalog::Call& /*call*/,
                                                        v1::CreateCatalogRequest& request) {
  if (request.name().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    return GlueError(kInvalidInput,
                     "Only lowercase letters, numbers, underscores and hyphens are allowed for catalog name");
  return GlueError(kInvalidInput, "Create glue native catalog is not supported.",
                   "Glue has only federated catalogs besides the root.");
}

absl::StatusOr<v1::UpdateCatalogResponse> UpdateCatalog(const catalog::Call& /*call*/,
                                                        v1::UpdateCatalogRequest& /*request*/) {
  return GlueError(kNotImplemented, "gluepot does not change the settings of the root catalog.");
}

absl::StatusOr<v1::DeleteCatalogResponse> DeleteCatalog(const catalog::Call& /*call*/,
                                                        v1::DeleteCatalogRequest& /*request*/) {
  return GlueError(kInvalidInput, "The root catalog cannot be deleted.", "`gluepot reset` empties it.");
}

}  // namespace gluepot::glue
