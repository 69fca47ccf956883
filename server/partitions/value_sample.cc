#include "server/partitions/value_sample.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"

namespace gluepot::partitions {
namespace {

constexpr int kSampledPartitions = 100'000;
constexpr int kSampledPerLeadingValue = 2'000;
constexpr size_t kSampledValuesPerKey = 5'000;

// Moves past the keys that begin with `prefix`: by steps if they are few. Adds the keys that it meets to `read`.
bool LeavePrefix(storage::Cursor& cursor, const std::string& prefix, int& read) {
  for (int steps = 0; steps < storage::kStepsPerSeek; ++steps, ++read) {
    if (!cursor.Next()) return false;
    if (!absl::StartsWith(cursor.key(), prefix)) return true;
  }
  const std::string end = storage::PrefixEnd(prefix);
  return !end.empty() && cursor.SkipTo(end);
}

}  // namespace

absl::StatusOr<ValuesByKey> SampleValues(const storage::View& view, const catalog::Table& table,
                                         filter::SampleNeeds needs) {
  std::vector<absl::flat_hash_set<std::string>> distinct(table.record.keys_size());
  storage::Cursor cursor = view.Scan(storage::Family::kOrder, table.RowKey());
  storage::TextsDecoder decoder;
  const bool skips = table.record.partition_count() > kSampledPartitions;
  bool found = cursor.Seek();
  for (int read = 1, turn = 1; found && read <= kSampledPartitions && needs.Depth() > 0; ++read, ++turn) {
    const absl::Span<const absl::string_view> values = decoder.Decode(cursor.key());
    for (size_t k = 0; k < distinct.size() && k < values.size(); ++k) {
      if (!needs.Wants(k) || distinct[k].size() == kSampledValuesPerKey) continue;
      if (distinct[k].emplace(values[k]).second) needs.Note(k, values[k]);
    }
    const size_t depth = skips && turn % kSampledPerLeadingValue == 0 ? 1 : std::max<size_t>(needs.Depth(), 1);
    found =
        depth < values.size() ? LeavePrefix(cursor, storage::EncodeTexts(values.first(depth)), read) : cursor.Next();
  }
  RETURN_IF_ERROR(cursor.status());
  ValuesByKey sample;
  for (const auto& values : distinct) std::ranges::sort(sample.emplace_back(values.begin(), values.end()));
  return sample;
}

}  // namespace gluepot::partitions
