// What Glue itself would do with a filter, by the rules that AWS documents: an index serves only =, <, <=, >, >= and
// BETWEEN terms that are joined by AND, and one of them must be on its first key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "server/filter/filter.h"
#include "server/filter/plan.h"

namespace gluepot::filter {

struct GluePlan {
  // Absent if Glue would scan. AWS does not say how it chooses; this is the index with the most usable leading keys.
  std::optional<std::string> index_name;
  // Only for a scan: why, and the keys of an index that would spare it, if there can be one.
  std::string scan_reason;
  std::vector<std::string> suggested_keys;
};

GluePlan PlanAsGlue(const Filter& filter, absl::Span<const Index> indexes);

}  // namespace gluepot::filter
