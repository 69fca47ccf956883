#include "server/recovery/migration.h"

#include "proto/status_macros.h"
#include "server/catalog/errors.h"
#include "server/catalog/live_ranges.h"
#include "server/logging/log.h"
#include "server/partitions/segments.h"
#include "server/partitions/shared_parts.h"

namespace gluepot::recovery {
namespace {

using storage::Family;
using storage::Kind;

class TableMigration {
 public:
  TableMigration(catalog::Catalog& catalog, const catalog::Table& table, absl::FunctionRef<bool()> interrupted)
      : catalog_(catalog), table_(table), interrupted_(interrupted) {}

  absl::Status Run() {
    RETURN_IF_ERROR(InBatches(Family::kRows, table_.RowKey(), &TableMigration::SplitRow));
    RETURN_IF_ERROR(InBatches(Family::kDetails, storage::RecordKey(table_.owner, Kind::kStatisticsOfFormat1),
                              &TableMigration::SplitStatistics));
    return table_.record.has_split() || table_.record.partition_count() < partitions::kPartitionsBeforeSplit
               ? absl::OkStatus()
               : SplitSegments();
  }

 private:
  using Step = absl::Status (TableMigration::*)(absl::string_view id, absl::string_view bytes, storage::Batch&,
                                                partitions::PartLedger&) const;

  absl::Status InBatches(Family family, const std::string& prefix, Step step) const {
    for (std::optional<std::string> next = ""; next;) {
      if (interrupted_()) return catalog::CallerGone();
      const storage::View view = catalog_.store().Read();
      storage::Batch batch(view);
      partitions::PartLedger parts(view, batch, table_.owner);
      storage::Cursor cursor = view.Scan(family, prefix);
      bool found = cursor.Seek({.begin = *next});
      for (size_t bytes = 0; found && bytes < catalog_.limits().bytes_per_copy; found = cursor.Next()) {
        RETURN_IF_ERROR((this->*step)(cursor.key(), cursor.value(), batch, parts));
        bytes += cursor.value().size();
      }
      RETURN_IF_ERROR(cursor.status());
      next = found ? std::optional(std::string(cursor.key())) : std::nullopt;
      parts.Save();
      RETURN_IF_ERROR(batch.Commit());
    }
    return absl::OkStatus();
  }

  absl::Status SplitRow(absl::string_view id, absl::string_view bytes, storage::Batch& batch,
                        partitions::PartLedger& parts) const {
    if (partitions::ConsumePartId(bytes) != 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string row, parts.Store(bytes));
    if (row != bytes) batch.Put(Family::kRows, table_.RowKey(id), row);
    return absl::OkStatus();
  }

  absl::Status SplitStatistics(absl::string_view id, absl::string_view bytes, storage::Batch& batch,
                               partitions::PartLedger& /*parts*/) const {
    ASSIGN_OR_RETURN(const auto record, catalog::Parse<internal::StatisticsRecord>(bytes));
    for (const auto& [name, column] : record.by_column())
      batch.Put(Family::kDetails, table_.StatisticsKey(id, name), column);
    batch.Delete(Family::kDetails,
                 storage::RecordKey(table_.owner, Kind::kStatisticsOfFormat1).append(id.data(), id.size()));
    return absl::OkStatus();
  }

  absl::Status SplitSegments() const {
    const storage::View view = catalog_.store().Read();
    internal::TableRecord record = table_.record;
    ASSIGN_OR_RETURN(*record.mutable_split(), partitions::ChooseSplit(view, table_));
    storage::Batch batch(view);
    batch.Put(Family::kMeta, table_.Key(), catalog::Serialize(record));
    return batch.Commit();
  }

  catalog::Catalog& catalog_;
  const catalog::Table& table_;
  absl::FunctionRef<bool()> interrupted_;
};

}  // namespace

absl::Status Migrate(catalog::Catalog& catalog, absl::FunctionRef<bool()> interrupted) {
  const std::string mark = storage::RecordKey({}, Kind::kMigration);
  // Damage that hides the mark must not keep the rest of a store from being served.
  const auto is_due = catalog.store().Read().Get(Family::kMeta, mark);
  if (!is_due.ok())
    logging::Warn(absl::StrCat("cannot tell whether a migration was cut off: ", is_due.status().message()));
  if (!is_due.value_or(std::nullopt)) return absl::OkStatus();

  logging::Info("bringing the data folder to format 2");
  std::vector<catalog::Table> tables;  // Listed first, since a view would keep the old rows on the disk.
  {
    ASSIGN_OR_RETURN(catalog::ReadTransaction transaction, catalog.Read({}));
    RETURN_IF_ERROR(catalog::ForEachCatalog(transaction, [&](const std::string&) {
      return catalog::ForEachTable(transaction, [&](const catalog::Table& table) {
        tables.push_back(table);
        return absl::OkStatus();
      });
    }));
  }
  for (const catalog::Table& table : tables) RETURN_IF_ERROR(TableMigration(catalog, table, interrupted).Run());

  const storage::View view = catalog.store().Read();
  storage::Batch batch(view);
  batch.Delete(Family::kMeta, mark);
  return batch.Commit();
}

}  // namespace gluepot::recovery
