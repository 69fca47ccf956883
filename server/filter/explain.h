#pragma once

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "server/filter/filter.h"
#include "server/filter/plan.h"

namespace gluepot::filter {

// A plan for people. Each string is one line.
struct PlanText {
  std::string filter;                    // With each key's type; empty for the blank filter.
  std::vector<std::string> ranges;       // A long list ends in "... and N more".
  std::vector<std::string> pushed_down;  // The top-level terms that shaped the ranges.
  std::vector<std::string> remaining;    // Those that are only checked on each key read.
};

// `plan` must have been made from the same filter and indexes.
PlanText DescribePlan(const Filter& filter, absl::Span<const Index> indexes, const Plan& plan);

}  // namespace gluepot::filter
