// Which keys a listing has to read. The ranges cover every row whose verdict is kYes or kBadValue, and may cover
// others, so the whole filter must still be evaluated on each.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "server/filter/filter.h"
#include "storage/key_codec.h"

namespace gluepot::filter {

// A key that would take a plan past this many ranges is left out of them.
inline constexpr size_t kMaxRanges = 1024;

// An ACTIVE index: every row has a value of the right type for each of its keys.
struct Index {
  std::string name;
  std::vector<int> positions;  // Among the table's keys.
};

enum class Access { kIndex, kTableOrder, kFullScan, kEmpty };

// Such as "FULL_SCAN".
const char* AccessName(Access access);

struct Plan {
  Access access = Access::kFullScan;
  // Into `indexes`. Absent for the built-in order, whose keys are storage::EncodeTexts(raw values).
  std::optional<size_t> index;
  // Sorted, disjoint and relative to the index's prefix. {"", ""} is everything; kEmpty has none.
  std::vector<storage::KeyRange> ranges;
};

// Chooses the order with the most keys fixed by equality, then one with a closing range. Ties go to a user's index,
// and among those to the first.
Plan PlanScan(const Filter& filter, absl::Span<const Index> indexes);

// The plan over a given order, as when a page token pins the choice.
Plan PlanScanOn(const Filter& filter, absl::Span<const Index> indexes, std::optional<size_t> index);

}  // namespace gluepot::filter
