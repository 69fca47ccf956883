// Table optimizers, which their table's record holds. They never run.
#pragma once

#include "gluepot/v1/optimizer.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateTableOptimizerResponse> CreateTableOptimizer(const catalog::Call& call,
                                                                      v1::CreateTableOptimizerRequest& request);
absl::StatusOr<v1::GetTableOptimizerResponse> GetTableOptimizer(const catalog::Call& call,
                                                                v1::GetTableOptimizerRequest& request);
absl::StatusOr<v1::UpdateTableOptimizerResponse> UpdateTableOptimizer(const catalog::Call& call,
                                                                      v1::UpdateTableOptimizerRequest& request);
absl::StatusOr<v1::DeleteTableOptimizerResponse> DeleteTableOptimizer(const catalog::Call& call,
                                                                      v1::DeleteTableOptimizerRequest& request);
absl::StatusOr<v1::BatchGetTableOptimizerResponse> BatchGetTableOptimizer(const catalog::Call& call,
                                                                          v1::BatchGetTableOptimizerRequest& request);
absl::StatusOr<v1::ListTableOptimizerRunsResponse> ListTableOptimizerRuns(const catalog::Call& call,
                                                                          v1::ListTableOptimizerRunsRequest& request);

// Checks it, fills in its defaults, and stores the table's record with it.
absl::Status SaveOptimizer(catalog::Transaction& transaction, catalog::Table& table, const std::string& type,
                           const v1::TableOptimizerConfiguration& given);

}  // namespace gluepot::glue
