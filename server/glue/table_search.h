// Searching the tables of all databases. Every page reads every table.
#pragma once

#include "gluepot/v1/table_search.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<catalog::Encoded<v1::SearchTablesResponse>> SearchTables(const catalog::Call& call,
                                                                        v1::SearchTablesRequest& request);

}  // namespace gluepot::glue
