// Sets of one key's values. Only text, integers and dates come here; each of their values has a next one, so
// half-open intervals can say everything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "server/filter/predicate.h"

namespace gluepot::filter {

using Point = std::variant<std::string, int64_t>;

// The values from `low` up to, but without, `high`. An absent bound is no bound.
struct Interval {
  std::optional<Point> low;
  std::optional<Point> high;

  bool IsEverything() const { return !low && !high; }
  bool IsPoint() const;
};

// Sorted and disjoint, none of them empty.
using Intervals = std::vector<Interval>;

inline Intervals Everything() { return {Interval{}}; }
inline bool IsEverything(const Intervals& set) { return set.size() == 1 && set[0].IsEverything(); }

// Takes intervals in any order. Neighbouring points stay apart, so that each can be narrowed by a further key.
Intervals Unite(std::vector<Interval> intervals);
Intervals Intersect(const Intervals& a, const Intervals& b);
bool Contains(const Intervals& set, const Point& point);

// At least the values on which `condition` holds. Its key must be of an indexable type.
Intervals IntervalsOf(const Condition& condition);

}  // namespace gluepot::filter
