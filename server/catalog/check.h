#pragma once

#include "gluepot/v1/check.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

// Reads every catalog at one moment, while writers go on. Each table's rows must agree with its built-in order,
// indexes, count and statistics, and every key must have an owner.
absl::StatusOr<v1::CheckCatalogsResponse> CheckCatalogs(const Call& call, v1::CheckCatalogsRequest& request);

}  // namespace gluepot::catalog
