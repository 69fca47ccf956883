// Which segment of a listing a partition is in. Segments are listed by separate calls, so that never changes while the
// partition exists.
//
// A small table is split by a hash of each partition's values, which is even. Once it is large, the partitions that
// sort after all of those go in runs that share their leading values, and a segment skips the others' runs. Once
// a run grows too long to share out evenly, later partitions go one by one again.
#pragma once

#include <cstdint>

#include "server/catalog/lookup.h"

namespace gluepot::partitions {

inline constexpr int64_t kPartitionsBeforeSplit = 4096;

// One of `total` disjoint parts of a table.
struct Segment {
  int number = 0;
  int total = 1;
};

struct SegmentPlace {
  bool is_inside = true;
  // If not 0, later partitions whose encoded values begin with as many of these are placed alike.
  size_t run_bytes = 0;
};

SegmentPlace PlaceIn(const Segment& segment, const internal::SegmentSplit& split, absl::string_view encoded_values);

// Looks for runs that are long enough to skip and short enough to share out evenly. Reads every key of the table.
absl::StatusOr<internal::SegmentSplit> ChooseSplit(const storage::View& view, const catalog::Table& table);

// For a table that has runs and is still open to more. `added` is the greatest of the encoded values that a write adds.
absl::Status ExtendSplit(const storage::View& view, catalog::Table& table, const std::string& added,
                         int64_t count_before);

}  // namespace gluepot::partitions
