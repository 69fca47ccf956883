// Creating, changing and deleting partitions.
#pragma once

#include "absl/functional/function_ref.h"
#include "gluepot/v1/partition.pb.h"
#include "server/catalog/catalog.h"
#include "server/partitions/write_queues.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreatePartitionResponse> CreatePartition(const catalog::Call& call,
                                                            v1::CreatePartitionRequest& request,
                                                            partitions::WriteQueues& writes);
absl::StatusOr<v1::UpdatePartitionResponse> UpdatePartition(const catalog::Call& call,
                                                            v1::UpdatePartitionRequest& request,
                                                            partitions::WriteQueues& writes);
absl::StatusOr<v1::DeletePartitionResponse> DeletePartition(const catalog::Call& call,
                                                            v1::DeletePartitionRequest& request,
                                                            partitions::WriteQueues& writes);

// The good items of a batch take effect, in one write, despite the bad ones.
absl::StatusOr<v1::BatchCreatePartitionResponse> BatchCreatePartition(const catalog::Call& call,
                                                                      v1::BatchCreatePartitionRequest& request,
                                                                      partitions::WriteQueues& writes);
absl::StatusOr<v1::BatchUpdatePartitionResponse> BatchUpdatePartition(const catalog::Call& call,
                                                                      v1::BatchUpdatePartitionRequest& request,
                                                                      partitions::WriteQueues& writes);
absl::StatusOr<v1::BatchDeletePartitionResponse> BatchDeletePartition(const catalog::Call& call,
                                                                      v1::BatchDeletePartitionRequest& request,
                                                                      partitions::WriteQueues& writes);

// UpdatePartition with an edit of what is stored, as one step under the table's lock.
absl::Status EditPartition(const catalog::Call& call, const catalog::TableName& name,
                           const partitions::PartitionValues& values,
                           absl::FunctionRef<absl::Status(v1::PartitionInput&)> edit);

// Removes the input's columns, and returns them as PartitionWriter::Add takes them.
std::string TakeColumns(v1::PartitionInput& input);

}  // namespace gluepot::glue
