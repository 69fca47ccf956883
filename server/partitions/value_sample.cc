#include "server/partitions/value_sample.h"

#include <array>
#include <set>

namespace gluepot::partitions {
namespace {

constexpr int kSampledPerLeadingValue = 2'000;
constexpr size_t kSampledValuesPerKey = 5'000;

}  // namespace

absl::StatusOr<ValuesByKey> SampleValues(const storage::View& view, const catalog::Table& table, int partitions) {
  std::vector<std::set<std::string>> distinct(table.record.keys_size());
  storage::Cursor cursor = view.Scan(storage::Family::kOrder, table.RowKey());
  storage::TextsDecoder decoder;
  const bool skips = table.record.partition_count() > partitions;
  bool found = cursor.Seek();
  for (int read = 1; found && read <= partitions; ++read) {
    const std::vector<absl::string_view>& values = decoder.Decode(cursor.key());
    for (size_t k = 0; k < distinct.size() && k < values.size(); ++k) {
      if (distinct[k].size() < kSampledValuesPerKey) distinct[k].insert(std::string(values[k]));
    }
    found = skips && read % kSampledPerLeadingValue == 0
                ? cursor.Seek({.begin = storage::PrefixEnd(storage::EncodeTexts(std::array{values.front()}))})
                : cursor.Next();
  }
  RETURN_IF_ERROR(cursor.status());
  ValuesByKey sample;
  for (const std::set<std::string>& values : distinct) sample.emplace_back(values.begin(), values.end());
  return sample;
}

}  // namespace gluepot::partitions
