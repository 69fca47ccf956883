#pragma once

#include "gluepot/v1/partition.pb.h"
#include "server/lake/table_view.h"

namespace gluepot::lake {

using PartitionVisitor = absl::FunctionRef<absl::Status(const v1::Partition&)>;

// Visits the stored partitions that match `expression`, in no promised order, until the first error.
absl::Status ForEachRegistered(const catalog::Call& call, const TableView& view, absl::string_view expression,
                               PartitionVisitor visit);

}  // namespace gluepot::lake
