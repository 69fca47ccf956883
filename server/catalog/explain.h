#pragma once

#include "gluepot/v1/explain.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

// Runs the filter to its end, so the counts are exact and it is refused whenever GetPartitions would be.
absl::StatusOr<v1::ExplainPartitionsResponse> ExplainPartitions(const Call& call,
                                                                v1::ExplainPartitionsRequest& request);

}  // namespace gluepot::catalog
