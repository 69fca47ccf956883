#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "gluepot/v1/fixture.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/partition_writer.h"

namespace gluepot::catalog {

// The private copy of a catalog that an import's records are applied to.
class ImportTarget {
 public:
  // `if_exists` is as in FinishImportRequest. Call Commit before anything else.
  ImportTarget(const Call& call, storage::Id copy, std::string if_exists);

  // Replaced by Commit, which any function below may call.
  Transaction& transaction() { return *transaction_; }
  // Makes the changes so far visible to the next ones.
  absl::Status Commit();

  // `key` is the staging key of the next record, and outlasts its work.
  void Begin(absl::string_view key) { key_ = key; }

  // Whether to write an object, or the `part` of the record that is one. Counts it, and refuses a clash.
  absl::StatusOr<bool> Admit(bool exists, absl::string_view part = {});
  // Passes over all that the files hold for this table.
  void Keep(const TableName& name) { kept_tables_.emplace(name.database, name.table); }

  // Creates one that is missing.
  absl::StatusOr<Database> DatabaseNamed(const std::string& name);
  // These two give nothing, and count the record as kept, after Keep.
  absl::StatusOr<std::optional<Table>> TableNamed(const TableName& name);
  absl::StatusOr<PartitionWriter*> WriterOf(const TableName& name);

  const WorkLimits& limits() const { return call_.catalog.limits(); }
  v1::FinishImportResponse& report() { return report_; }

 private:
  const Call& call_;
  storage::Id copy_;
  std::string if_exists_;
  absl::string_view key_;
  std::set<std::pair<std::string, std::string>> kept_tables_;
  v1::FinishImportResponse report_;
  std::unique_ptr<Transaction> transaction_;
  std::optional<PartitionWriter> writer_;
};

}  // namespace gluepot::catalog
