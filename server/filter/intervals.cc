#include "server/filter/intervals.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "server/filter/like.h"
#include "storage/key_codec.h"

namespace gluepot::filter {
namespace {

using Bound = std::optional<Point>;

Point PointOf(const Literal& literal) {
  if (const auto* number = std::get_if<int64_t>(&literal.value)) return *number;
  return literal.text;
}

// Absent after the greatest integer.
Bound Next(const Point& point) {
  if (const auto* text = std::get_if<std::string>(&point)) return *text + '\0';
  const int64_t number = std::get<int64_t>(point);
  return number == std::numeric_limits<int64_t>::max() ? Bound() : Bound(number + 1);
}

bool IsBelow(const Bound& low, const Bound& high) { return !low || !high || *low < *high; }
bool EndsFirst(const Interval& a, const Interval& b) { return a.high && (!b.high || *a.high < *b.high); }

Intervals Closed(const Literal& low, const Literal& high) {
  if (high.value < low.value) return {};
  return {{PointOf(low), Next(PointOf(high))}};
}

Intervals Complement(const Intervals& set) {
  Intervals gaps;
  Bound start;
  for (const Interval& interval : set) {
    if (interval.low && IsBelow(start, interval.low)) gaps.push_back({start, interval.low});
    if (!interval.high) return gaps;
    start = interval.high;
  }
  gaps.push_back({start, std::nullopt});
  return gaps;
}

Intervals StartingWith(absl::string_view prefix) {
  if (prefix.empty()) return Everything();
  std::string end = storage::PrefixEnd(prefix);
  return {{std::string(prefix), end.empty() ? Bound() : Bound(std::move(end))}};
}

// Whether the pattern says more than what its matches start with.
bool IsInexactLike(absl::string_view pattern) {
  return pattern.find_first_not_of('%', LikePrefix(pattern).size()) != absl::string_view::npos;
}

Intervals IgnoringNegation(const Condition& condition) {
  const std::vector<Literal>& literals = condition.literals;
  switch (condition.op) {
    case Operator::kLess:
      return {{std::nullopt, PointOf(literals[0])}};
    case Operator::kGreater:
      return Complement({{std::nullopt, Next(PointOf(literals[0]))}});
    case Operator::kBetween:
      return Closed(literals[0], literals[1]);
    case Operator::kLike: {
      const absl::string_view prefix = LikePrefix(literals[0].text);
      return prefix == literals[0].text ? Closed(literals[0], literals[0]) : StartingWith(prefix);
    }
    case Operator::kIsNull:
      return {};
    case Operator::kEqual:
    case Operator::kIn:
      break;
  }
  std::vector<Interval> points;
  points.reserve(literals.size());
  for (const Literal& literal : literals) points.push_back({PointOf(literal), Next(PointOf(literal))});
  return Unite(std::move(points));
}

}  // namespace

bool Interval::IsPoint() const { return low && Next(*low) == high; }

Intervals Unite(std::vector<Interval> intervals) {
  if (intervals.size() < 2) return intervals;
  std::ranges::sort(intervals, {}, &Interval::low);
  Intervals united;
  for (Interval& next : intervals) {
    Interval* last = united.empty() ? nullptr : &united.back();
    const bool joins = last != nullptr && (IsBelow(next.low, last->high) ||
                                           (next.low == last->high && !next.IsPoint() && !last->IsPoint()));
    if (!joins) {
      united.push_back(std::move(next));
    } else if (EndsFirst(*last, next)) {
      last->high = std::move(next.high);
    }
  }
  return united;
}

Intervals Intersect(const Intervals& a, const Intervals& b) {
  Intervals common;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const Bound& low = std::max(a[i].low, b[j].low);
    const Bound& high = EndsFirst(a[i], b[j]) ? a[i++].high : b[j++].high;
    if (IsBelow(low, high)) common.push_back({low, high});
  }
  return common;
}

bool Contains(const Intervals& set, const Point& point) {
  const auto found = std::ranges::partition_point(
      set, [&](const Interval& interval) { return interval.high && *interval.high <= point; });
  return found != set.end() && (!found->low || *found->low <= point);
}

Intervals IntervalsOf(const Condition& condition) {
  if (!condition.negated) return IgnoringNegation(condition);
  if (condition.op == Operator::kLike && IsInexactLike(condition.literals[0].text)) return Everything();
  return Complement(IgnoringNegation(condition));
}

}  // namespace gluepot::filter
