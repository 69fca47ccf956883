#pragma once

#include "gluepot/v1/partition_skip.pb.h"
#include "gluepot/v1/projection.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

absl::StatusOr<v1::ProjectPartitionsResponse> ProjectPartitions(const catalog::Call& call,
                                                                v1::ProjectPartitionsRequest& request);

// In the listing of ProjectPartitions, or in that of GetPartitions.
absl::StatusOr<v1::SkipPartitionsResponse> SkipPartitions(const catalog::Call& call,
                                                          v1::SkipPartitionsRequest& request);

}  // namespace gluepot::lake
