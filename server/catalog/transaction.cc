#include "server/catalog/transaction.h"

#include "gluepot/internal/records.pb.h"

namespace gluepot::catalog {

absl::StatusOr<Transaction> Transaction::Begin(const storage::Store& store, const Caller& caller,
                                               std::vector<LockTable::Lock> locks) {
  Transaction transaction(store, caller, std::move(locks));
  RETURN_IF_ERROR(transaction.ReadPointer());
  return transaction;
}

absl::Status Transaction::SwitchTo(const Caller& caller) {
  caller_ = caller;
  return ReadPointer();
}

void Transaction::SwitchTo(const Caller& caller, storage::Id snapshot) {
  caller_ = caller;
  catalog_id_ = snapshot;
}

absl::Status Transaction::ReadPointer() {
  ASSIGN_OR_RETURN(const auto pointer, Find<internal::CatalogRecord>(storage::Family::kMeta, PointerKey()));
  catalog_id_ = pointer ? pointer->id() : 0;
  return absl::OkStatus();
}

Transaction::Transaction(const storage::Store& store, Caller caller, std::vector<LockTable::Lock> locks)
    : caller_(std::move(caller)), locks_(std::move(locks)), view_(store.Read()), batch_(view_) {}

void Transaction::PointAt(storage::Id catalog_id) {
  catalog_id_ = catalog_id;
  internal::CatalogRecord pointer;
  pointer.set_id(catalog_id);
  Put(storage::Family::kMeta, PointerKey(), pointer);
}

absl::Status Transaction::DropCatalog() {
  batch_.Delete(storage::Family::kMeta, PointerKey());
  return batch_.Drop(view_, catalog());
}

std::string Transaction::PointerKey() const {
  return storage::RecordKey({}, storage::Kind::kCatalog, {caller_.account, caller_.region});
}

}  // namespace gluepot::catalog
