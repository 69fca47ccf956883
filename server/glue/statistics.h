// Column statistics. They are stored as given, and go when their table or partition goes.
#pragma once

#include "gluepot/v1/statistics.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

// Refuses data whose members do not match its Type.
absl::Status CheckStatisticsData(const v1::ColumnStatisticsData& data);

absl::StatusOr<v1::UpdateColumnStatisticsForTableResponse> UpdateColumnStatisticsForTable(
    const catalog::Call& call, v1::UpdateColumnStatisticsForTableRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetColumnStatisticsForTableResponse>> GetColumnStatisticsForTable(
    const catalog::Call& call, v1::GetColumnStatisticsForTableRequest& request);
absl::StatusOr<v1::DeleteColumnStatisticsForTableResponse> DeleteColumnStatisticsForTable(
    const catalog::Call& call, v1::DeleteColumnStatisticsForTableRequest& request);
absl::StatusOr<v1::UpdateColumnStatisticsForPartitionResponse> UpdateColumnStatisticsForPartition(
    const catalog::Call& call, v1::UpdateColumnStatisticsForPartitionRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetColumnStatisticsForPartitionResponse>> GetColumnStatisticsForPartition(
    const catalog::Call& call, v1::GetColumnStatisticsForPartitionRequest& request);
absl::StatusOr<v1::DeleteColumnStatisticsForPartitionResponse> DeleteColumnStatisticsForPartition(
    const catalog::Call& call, v1::DeleteColumnStatisticsForPartitionRequest& request);

}  // namespace gluepot::glue
