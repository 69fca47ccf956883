#pragma once

#include "gluepot/v1/explain.pb.h"
#include "server/lake/lake.h"
#include "server/lake/partition_walk.h"

namespace gluepot::lake {

// catalog::ExplainPartitions, and on top of it projection and the size of the data.
absl::StatusOr<v1::ExplainPartitionsResponse> ExplainPartitions(const catalog::Call& call,
                                                                v1::ExplainPartitionsRequest& request,
                                                                const Lake& lake);

// For a filter that selects more projected partitions than Athena reads.
std::string ScanLimitWarning();

// ExplainPartitions without the data files.
absl::StatusOr<v1::ExplainPartitionsResponse> ExplainChoice(const catalog::Call& call, const catalog::TableView& view,
                                                            const PartitionChoice& choice);

}  // namespace gluepot::lake
