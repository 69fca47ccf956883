#pragma once

#include "gluepot/v1/sql.pb.h"
#include "server/lake/manifest.h"

namespace gluepot::lake {

// Fills in the partitions that are chosen and kept, their files, and how much of them Athena reads for the scan's
// columns. If the server cannot tell a table's files, it warns instead. Either way `keeps` sees each chosen partition.
absl::Status MeasureScan(const catalog::Call& call, const Lake& lake, const catalog::TableView& view,
                         const PartitionChoice& choice, PartitionTest keeps, bool lists_paths, v1::TableScan& scan);

}  // namespace gluepot::lake
