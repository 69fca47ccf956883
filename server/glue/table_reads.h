#pragma once

#include "gluepot/v1/table.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<catalog::Encoded<v1::GetTableResponse>> GetTable(const catalog::Call& call,
                                                                v1::GetTableRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetTablesResponse>> GetTables(const catalog::Call& call,
                                                                  v1::GetTablesRequest& request);

// What is left of a table that is not asked for whole.
v1::Table NamesOf(const v1::Table& table, bool with_type);

}  // namespace gluepot::glue
