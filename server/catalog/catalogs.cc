#include "server/catalog/catalogs.h"

#include "server/catalog/access_policy.h"
#include "server/catalog/fault_board.h"
#include "server/catalog/listing.h"
#include "server/catalog/lookup.h"
#include "server/catalog/request_log.h"

namespace gluepot::catalog {

absl::StatusOr<Encoded<v1::ListCatalogsResponse>> ListCatalogs(const Call& call, v1::ListCatalogsRequest& request) {
  const auto select = [](absl::string_view key, absl::string_view) -> Item {
    const Caller caller = ConsumeCaller(key);
    v1::CatalogName name;
    name.set_account(caller.account);
    name.set_region(caller.region);
    return Serialize(name);
  };
  const Listing listing{.prefix = storage::RecordKey({}, storage::Kind::kCatalog), .token = request.next_token()};
  PageBuilder page(v1::ListCatalogsResponse::kCatalogsFieldNumber, kDefaultItemsPerPage);
  ASSIGN_OR_RETURN(const std::string next_token, FillPage(call.catalog.store().Read(), listing, select, page));
  return page.Finish<v1::ListCatalogsResponse>(next_token);
}

absl::StatusOr<v1::ResetCatalogResponse> ResetCatalog(const Call& call, v1::ResetCatalogRequest& request) {
  std::vector<Caller> callers = {call.caller};
  if (request.all_catalogs()) {
    ASSIGN_OR_RETURN(callers, ListCallers(call.catalog.store().Read()));
  }
  for (const Caller& caller : callers) {
    ASSIGN_OR_RETURN(Transaction transaction, call.catalog.WriteCatalog(caller));
    RETURN_IF_ERROR(transaction.DropCatalog());
    RETURN_IF_ERROR(transaction.Commit());
  }
  if (request.all_catalogs()) {
    call.catalog.faults().ResetAll();
    call.catalog.request_log().ClearAll();
    call.catalog.access_policies().DetachAll();
  } else {
    call.catalog.faults().Reset(call.caller);
    call.catalog.request_log().Clear(call.caller);
  }
  return v1::ResetCatalogResponse();
}

}  // namespace gluepot::catalog
