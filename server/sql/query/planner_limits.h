// Where Trino's planner stops short of what logic allows. Athena pays for all that it does not rule out.
#pragma once

#include <set>
#include <vector>

#include "server/sql/query/bound_expression.h"
#include "server/sql/query/syntax.h"

namespace gluepot::sql {

// Trino rewrites a whole WHERE like `(a AND b) OR c` as `(a OR c) AND (b OR c)`, if that at most doubles its tests.
// Gives the tests of each branch of the OR if it does, and else nothing. `bound` is `where`, bound.
std::vector<std::vector<const BoundExpression*>> BranchesMultipliedOut(const Expression& where,
                                                                       const BoundExpression& bound);

// The first part that keeps a condition from moving down to the scan: another table's column, a subquery, an aggregate
// and the like. Null if there is none.
const BoundExpression* ForeignPart(const BoundExpression& condition, int scan);

// Trino writes a computed column out in a condition only if it is named once, lest the work double.
bool RepeatsComputedColumn(const BoundExpression& condition, int scan);

// The keys for which Trino derives from the condition a set of values without NULL, as from `k > 1` but not from
// `k + 1 > 2` or `k > 1 OR other > 1`. It reads the NULL partitions of other keys if a data column is tested too.
std::set<int> KeysKnownNotNull(const BoundExpression& condition, int scan);

}  // namespace gluepot::sql
