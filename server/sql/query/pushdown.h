#pragma once

#include <optional>
#include <set>
#include <string>

#include "server/sql/query/bound_expression.h"

namespace gluepot::sql {

// A GetPartitions filter that keeps every partition of the scan for which `condition` may hold, and can be ANDed with
// others. Nothing if it would keep all. It tests only `keys`.
std::optional<std::string> AsFilter(const BoundExpression& condition, int scan, const std::set<int>& keys);

}  // namespace gluepot::sql
