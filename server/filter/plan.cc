#include "server/filter/plan.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "server/filter/slicer.h"

namespace gluepot::filter {
namespace {

void AppendPoint(const Point& point, std::string& key) {
  if (const auto* text = std::get_if<std::string>(&point)) {
    storage::AppendText(*text, key);
  } else {
    storage::AppendInt64(std::get<int64_t>(point), key);
  }
}

storage::KeyRange Encode(const Slice& slice) {
  std::string prefix;
  for (const Point& point : slice.fixed) AppendPoint(point, prefix);
  storage::KeyRange range{prefix, slice.next.high ? prefix : storage::PrefixEnd(prefix)};
  if (slice.next.low) AppendPoint(*slice.next.low, range.begin);
  if (slice.next.high) AppendPoint(*slice.next.high, range.end);
  return range;
}

// Two for each fixed key and one for a closing range, in the widest slice. 0 is a full scan.
size_t Narrowness(absl::Span<const Slice> slices) {
  size_t least = std::numeric_limits<size_t>::max();
  for (const Slice& slice : slices)
    least = std::min(least, 2 * slice.fixed.size() + (slice.next.IsEverything() ? 0 : 1));
  return least;
}

Plan ToPlan(absl::Span<const Slice> slices, std::optional<size_t> index) {
  Plan plan{.access = Access::kIndex, .index = index};
  if (slices.empty()) {
    plan.access = Access::kEmpty;
  } else if (!index) {
    plan.access = Narrowness(slices) > 0 ? Access::kTableOrder : Access::kFullScan;
  }
  for (const Slice& slice : slices) plan.ranges.push_back(Encode(slice));
  return plan;
}

}  // namespace

const char* AccessName(Access access) {
  switch (access) {
    case Access::kIndex:
      return "INDEX";
    case Access::kTableOrder:
      return "TABLE_ORDER";
    case Access::kFullScan:
      return "FULL_SCAN";
    case Access::kEmpty:
      return "EMPTY";
  }
  return "";
}

Plan PlanScan(const Filter& filter, absl::Span<const Index> indexes) {
  const Slicer slicer(filter, indexes);
  if (slicer.IsContradiction()) return ToPlan({}, std::nullopt);
  std::optional<size_t> best;
  std::vector<Slice> best_slices = slicer.Slices(OrderKeys(filter, indexes, std::nullopt));
  for (size_t index = 0; index < indexes.size() && !best_slices.empty(); ++index) {
    std::vector<Slice> slices = slicer.Slices(indexes[index].positions);
    const size_t narrowness = Narrowness(slices);
    const size_t to_beat = Narrowness(best_slices);
    if (narrowness > to_beat || (narrowness == to_beat && narrowness > 0 && !best)) {
      best = index;
      best_slices = std::move(slices);
    }
  }
  return ToPlan(best_slices, best_slices.empty() ? std::nullopt : best);
}

Plan PlanScanOn(const Filter& filter, absl::Span<const Index> indexes, std::optional<size_t> index) {
  const Slicer slicer(filter, indexes);
  if (slicer.IsContradiction()) return ToPlan({}, index);
  return ToPlan(slicer.Slices(OrderKeys(filter, indexes, index)), index);
}

}  // namespace gluepot::filter
