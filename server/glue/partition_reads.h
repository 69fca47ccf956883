#pragma once

#include "gluepot/v1/partition.pb.h"
#include "gluepot/v1/partition_skip.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/reply.h"

namespace gluepot::glue {

absl::StatusOr<catalog::Encoded<v1::GetPartitionResponse>> GetPartition(const catalog::Call& call,
                                                                        v1::GetPartitionRequest& request);
absl::StatusOr<catalog::Encoded<v1::BatchGetPartitionResponse>> BatchGetPartition(
    const catalog::Call& call, v1::BatchGetPartitionRequest& request);

// Each page is read from one snapshot. Over a whole listing, a match that exists throughout appears exactly once; one
// added or deleted meanwhile may be missed. A short or empty page is not the end: only an absent NextToken is.
absl::StatusOr<catalog::Reply> GetPartitions(const catalog::Call& call, v1::GetPartitionsRequest& request);

// Gives a token of GetPartitions. It reads only keys.
absl::StatusOr<v1::SkipPartitionsResponse> SkipRegistered(const catalog::Call& call,
                                                          const v1::SkipPartitionsRequest& request);

}  // namespace gluepot::glue
