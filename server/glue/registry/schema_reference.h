#pragma once

#include "gluepot/v1/table.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

// If the table has a SchemaReference, gives it the columns of that version, or else of the last AVAILABLE one.
absl::Status FollowSchemaReference(const catalog::Call& call, v1::TableInput& table);

}  // namespace gluepot::glue
