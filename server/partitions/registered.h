#pragma once

#include "gluepot/v1/partition.pb.h"
#include "server/catalog/table_view.h"
#include "server/partitions/partition_query.h"
#include "server/partitions/shared_parts.h"

namespace gluepot::partitions {

// Looks up whole partitions of one table. The arguments must outlive it.
class PartitionFinder {
 public:
  PartitionFinder(const catalog::ReadTransaction& transaction, const catalog::Table& table)
      : view_(transaction.view()), table_(table), reader_(view_, table) {}

  // Null if there is none. The result lasts until the next call.
  absl::StatusOr<const v1::Partition*> Find(const PartitionValues& values);

 private:
  const storage::View& view_;
  const catalog::Table& table_;
  RowReader reader_;
};

// Visits the stored partitions that match, from the entry `start` of the query's plan, while `visit` returns true.
using EntryVisitor = absl::FunctionRef<absl::StatusOr<bool>(absl::string_view entry, const v1::Partition&)>;
absl::Status WalkRegistered(const catalog::Call& call, const catalog::TableView& view, const PartitionQuery& query,
                            absl::string_view start, EntryVisitor visit);

// Visits all stored partitions, until the first error.
absl::Status ForEachRegistered(const catalog::Call& call, const catalog::TableView& view,
                               absl::FunctionRef<absl::Status(const v1::Partition&)> visit);

}  // namespace gluepot::partitions
