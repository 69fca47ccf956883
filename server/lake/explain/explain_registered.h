#pragma once

#include "gluepot/v1/explain.pb.h"
#include "server/catalog/table_view.h"

namespace gluepot::lake {

// Runs the filter over the stored partitions, and tells our plan and Glue's.
absl::StatusOr<v1::ExplainPartitionsResponse> ExplainRegistered(const catalog::Call& call,
                                                                const catalog::TableView& view,
                                                                absl::string_view expression);

}  // namespace gluepot::lake
