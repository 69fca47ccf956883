#pragma once

#include <string>

#include "server/sql/query/plan.h"

namespace gluepot::sql {

// Binds a query at noon on 2026-07-03, in a database db that has:
//   t (id bigint, note string, seen timestamp, s struct<a:int>), partitioned by (dt string, shop string, n int)
//   u (id bigint), partitioned by (d date)
//   the view eu, which is SELECT dt AS day, id FROM t WHERE shop = 'eu'
absl::StatusOr<Plan> PlanOf(const std::string& query);

}  // namespace gluepot::sql
