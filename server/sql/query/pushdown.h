// Writes a term as a GetPartitions filter, so that an index or a projection can narrow the listing. The filter may keep
// more than the term does, never less. With the key n and the data column id:
//
//   NOT (5 <= n)                   n < 5           NOT moves inwards, and the key goes first.
//   (n = 1 AND id = 2) OR n = 3    n = 1 OR n = 3  An AND may lose a part, which only keeps more.
//   n = 1 OR id = 2                no filter       An OR may not: any partition can have a row with id = 2.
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
