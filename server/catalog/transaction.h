#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/caller.h"
#include "server/catalog/encoding.h"
#include "server/catalog/lock_table.h"
#include "storage/store.h"

namespace gluepot::catalog {

// One call's work on one caller's catalog: its locks, a view taken after them, and the changes that Commit applies
// all together. Reads do not show the transaction's own changes.
class Transaction {
 public:
  static absl::StatusOr<Transaction> Begin(const storage::Store& store, const Caller& caller,
                                           std::vector<LockTable::Lock> locks);

  // Turns a reading transaction to another catalog in the same view.
  absl::Status SwitchTo(const Caller& caller);
  // The same for a snapshot of the caller's.
  void SwitchTo(const Caller& caller, storage::Id snapshot);

  const Caller& caller() const { return caller_; }
  const storage::View& view() const { return view_; }
  storage::Batch& batch() { return batch_; }

  // A catalog that nobody has written to does not exist, and reads as empty.
  bool catalog_exists() const { return catalog_id_ != 0; }
  storage::Owner catalog() const { return {.catalog = catalog_id_}; }
  // Makes the keys under `catalog_id` the caller's catalog.
  void PointAt(storage::Id catalog_id);
  // Deletes the catalog with all that it holds. Needs Catalog::WriteCatalog.
  absl::Status DropCatalog();

  template <class Record>
  absl::StatusOr<std::optional<Record>> Find(storage::Family family, absl::string_view key) const {
    ASSIGN_OR_RETURN(const std::optional<std::string> bytes, view_.Get(family, key));
    if (!bytes) return std::nullopt;
    return Parse<Record>(*bytes);
  }

  void Put(storage::Family family, absl::string_view key, const google::protobuf::MessageLite& record) {
    batch_.Put(family, key, Serialize(record));
  }

  absl::Status Commit() { return batch_.Commit(); }

 private:
  Transaction(const storage::Store& store, Caller caller, std::vector<LockTable::Lock> locks);
  std::string PointerKey() const;
  absl::Status ReadPointer();

  Caller caller_;
  std::vector<LockTable::Lock> locks_;
  storage::View view_;
  storage::Batch batch_;
  storage::Id catalog_id_ = 0;
};

}  // namespace gluepot::catalog
