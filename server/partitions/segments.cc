#include "server/partitions/segments.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "proto/status_macros.h"
#include "storage/key_codec.h"
#include "storage/stable_hash.h"

namespace gluepot::partitions {
namespace {

constexpr int64_t kShortestMeanRun = 10;
constexpr int64_t kLongestMeanRun = 64;
constexpr int64_t kLongestRun = 512;

// Empty if they are not longer than that.
absl::string_view RunOf(const internal::SegmentSplit& split, absl::string_view encoded_values) {
  absl::string_view rest = encoded_values;
  for (int i = 0; i < split.shared_values(); ++i) storage::SkipText(rest);
  return encoded_values.substr(0, rest.empty() ? 0 : encoded_values.size() - rest.size());
}

}  // namespace

SegmentPlace PlaceIn(const Segment& segment, const internal::SegmentSplit& split, absl::string_view encoded_values) {
  if (segment.total == 1) return {};
  const bool is_in_runs = encoded_values > split.after() && (!split.is_closed() || encoded_values <= split.until());
  const absl::string_view run = is_in_runs ? RunOf(split, encoded_values) : "";
  const uint64_t hash = storage::StableHash(run.empty() ? encoded_values : run);
  const bool is_cut = split.is_closed() && absl::StartsWith(split.until(), run);
  return {static_cast<int>(hash % segment.total) == segment.number, is_cut ? 0 : run.size()};
}

absl::Status ExtendSplit(const storage::View& view, catalog::Table& table, const std::string& added,
                         int64_t count_before) {
  internal::SegmentSplit& split = *table.record.mutable_split();
  if (added > split.until()) split.set_until(added);
  const absl::string_view run = RunOf(split, added);
  if (run.empty() || table.record.partition_count() / kLongestRun <= count_before / kLongestRun)
    return absl::OkStatus();
  storage::Cursor cursor = view.Scan(storage::Family::kOrder, table.RowKey(run));
  int64_t length = 0;
  for (bool found = cursor.Seek(); found && length < kLongestRun; found = cursor.Next()) ++length;
  split.set_is_closed(length == kLongestRun);
  return cursor.status();
}

absl::StatusOr<internal::SegmentSplit> ChooseSplit(const storage::View& view, const catalog::Table& table) {
  internal::SegmentSplit split;
  std::string& last = *split.mutable_after();
  int64_t partitions = 0;
  std::vector<int64_t> runs(table.record.keys_size());  // By how many values they share.
  RETURN_IF_ERROR(view.ForEach(storage::Family::kOrder, table.RowKey(), [&](absl::string_view id, absl::string_view) {
    const auto shared = std::count(id.begin(), std::ranges::mismatch(id, last).in1, '\0');
    for (size_t values = shared + 1; values < runs.size(); ++values) ++runs[values];
    last.assign(id.data(), id.size());
    ++partitions;
    return absl::OkStatus();
  }));
  for (int values = 1; values < std::ssize(runs); ++values) {
    if (partitions >= runs[values] * kShortestMeanRun && partitions <= runs[values] * kLongestMeanRun)
      split.set_shared_values(values);
  }
  return split;
}

}  // namespace gluepot::partitions
