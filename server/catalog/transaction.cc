#include "server/catalog/transaction.h"

#include "gluepot/internal/records.pb.h"

namespace gluepot::catalog {

absl::StatusOr<Transaction> Transaction::Begin(storage::Store& store, const Caller& caller,
                                               std::vector<LockTable::Lock> locks) {
  Transaction transaction(store, caller, std::move(locks));
  ASSIGN_OR_RETURN(const auto pointer,
                   transaction.Find<internal::CatalogRecord>(storage::Family::kMeta, transaction.PointerKey()));
  if (pointer) transaction.catalog_id_ = pointer->id();
  return transaction;
}

Transaction::Transaction(storage::Store& store, Caller caller, std::vector<LockTable::Lock> locks)
    : store_(store),
      caller_(std::move(caller)),
      locks_(std::move(locks)),
      view_(store.Read()),
      batch_(store.NewBatch()) {}

void Transaction::PointAt(storage::Id catalog_id) {
  catalog_id_ = catalog_id;
  internal::CatalogRecord pointer;
  pointer.set_id(catalog_id);
  Put(storage::Family::kMeta, PointerKey(), pointer);
}

std::string Transaction::PointerKey() const {
  return storage::RecordKey({}, storage::Kind::kCatalog, {caller_.account, caller_.region});
}

}  // namespace gluepot::catalog
