#pragma once

#include "gluepot/internal/records.pb.h"
#include "gluepot/v1/partition_index.pb.h"
#include "server/catalog/catalog.h"
#include "server/partitions/index_worker.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreatePartitionIndexResponse> CreatePartitionIndex(const catalog::Call& call,
                                                                      v1::CreatePartitionIndexRequest& request,
                                                                      partitions::IndexWorker& worker);
absl::StatusOr<v1::GetPartitionIndexesResponse> GetPartitionIndexes(const catalog::Call& call,
                                                                    v1::GetPartitionIndexesRequest& request);
absl::StatusOr<v1::DeletePartitionIndexResponse> DeletePartitionIndex(const catalog::Call& call,
                                                                      v1::DeletePartitionIndexRequest& request,
                                                                      partitions::IndexWorker& worker);

v1::PartitionIndexDescriptor DescribeIndex(const internal::IndexRecord& index);

}  // namespace gluepot::glue
