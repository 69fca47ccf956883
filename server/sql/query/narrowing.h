// How far a condition narrows a table by its form alone, whichever partitions the table has or will have.
#pragma once

#include "server/sql/query/bound_expression.h"

namespace gluepot::sql {

// Of the values of a key. `dt = '2026-07-10'` has all three, `dt >= '2026-07-10'` lacks an upper bound,
// `dt <> '2026-07-10'` has no bound, and `dt IS NOT NULL` and `dt <> ''` have none of the three.
struct Narrowing {
  bool IsBounded() const { return has_lower_bound || has_upper_bound; }

  bool has_lower_bound = false;
  bool has_upper_bound = false;
  bool may_drop_values = false;  // Others than NULL and the empty text.
};

// What holds of two conditions that are joined with AND.
Narrowing Both(Narrowing one, Narrowing other);

// `condition` is a term that prunes that scan.
Narrowing NarrowingOf(const BoundExpression& condition, int scan);

}  // namespace gluepot::sql
