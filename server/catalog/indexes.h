#pragma once

#include "gluepot/internal/records.pb.h"
#include "gluepot/v1/partition_index.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

absl::StatusOr<v1::CreatePartitionIndexResponse> CreatePartitionIndex(const Call& call,
                                                                      v1::CreatePartitionIndexRequest& request);
absl::StatusOr<v1::GetPartitionIndexesResponse> GetPartitionIndexes(const Call& call,
                                                                    v1::GetPartitionIndexesRequest& request);
absl::StatusOr<v1::DeletePartitionIndexResponse> DeletePartitionIndex(const Call& call,
                                                                      v1::DeletePartitionIndexRequest& request);

v1::PartitionIndexDescriptor DescribeIndex(const internal::IndexRecord& index);

}  // namespace gluepot::catalog
