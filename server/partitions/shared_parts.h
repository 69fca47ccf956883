// The parts that a table's rows share: see partition_row.h. Each is stored once, with the number of rows that use it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "server/catalog/lookup.h"
#include "server/partitions/partition_row.h"

namespace gluepot::partitions {

std::string PartKey(const storage::Owner& table, PartId part);
std::string PartUsesKey(const storage::Owner& table, PartId part);
std::string EncodeUses(int64_t rows);

// Makes rows for one batch, and keeps the counts in step. The arguments must outlive it.
class PartLedger {
 public:
  PartLedger(const storage::View& view, storage::Batch& batch, const storage::Owner& table)
      : view_(view), batch_(batch), table_(table) {}

  // The row for a whole Partition, which counts as a use of its part. `columns` go before those that it has.
  absl::StatusOr<std::string> Store(absl::string_view partition, absl::string_view columns = {});
  // For a row that is deleted or overwritten.
  absl::Status Release(PartId part);
  // Writes the counts, and deletes the parts that no row uses any more.
  void Save();

 private:
  struct Uses {
    int64_t stored = 0;
    int64_t now = 0;
  };

  absl::StatusOr<PartId> FindOrAdd(const std::string& part);
  absl::StatusOr<Uses*> UsesOf(PartId part);

  const storage::View& view_;
  storage::Batch& batch_;
  storage::Owner table_;
  std::map<std::string, PartId> ids_;  // Not hashed: comparing a wide part costs less.
  absl::flat_hash_map<PartId, Uses> uses_;
  std::string part_;
};

// Turns a table's rows back into partitions, and reads a part once for all of them. The arguments must outlive it.
class RowReader {
 public:
  enum class Columns { kKeep, kExclude };

  RowReader(const storage::View& view, const catalog::Table& table) : view_(view), table_(table) {}

  // The result lasts until the next call, and while `row` does.
  absl::StatusOr<absl::string_view> Encoded(absl::string_view row, Columns columns = Columns::kKeep);
  // The result lasts until the next call. Its columns are parsed only if they differ from the last one's.
  absl::StatusOr<const v1::Partition*> Parsed(absl::string_view row);

 private:
  struct ReadPart {
    std::string bytes;
    Part fields;
  };

  absl::StatusOr<const Part*> Find(PartId id);

  const storage::View& view_;
  const catalog::Table& table_;
  absl::node_hash_map<PartId, ReadPart> parts_;
  size_t bytes_ = 0;
  std::string encoded_;
  std::optional<v1::Partition> parsed_;
  PartId parsed_part_ = 0;
};

}  // namespace gluepot::partitions
