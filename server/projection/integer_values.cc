#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "proto/status_macros.h"
#include "server/projection/key_values.h"

namespace gluepot::projection {
namespace {

constexpr int kMaxDigits = 1024;  // No partition value is longer.

class Integers : public KeyValues {
 public:
  Integers(int64_t first, int64_t last, int step, int digits)
      : first_(first), size_(Index(absl::int128(last) - first) / step + 1), step_(step), digits_(digits) {}

  Index size() const override { return size_; }
  std::string At(Index index) const override { return absl::StrFormat("%0*d", digits_, NumberAt(index)); }

  std::vector<Index> Runs(filter::KeyType type) const override {
    std::vector<Index> starts = {0};
    if (type != filter::KeyType::kText) return starts;
    // As text, numbers keep an order only while their sign and their length stay the same.
    for (absl::int128 power = 1; power <= std::numeric_limits<int64_t>::max(); power *= 10) {
      for (const absl::int128 bound : {power, 1 - power}) {
        starts.push_back(FirstWhere(0, size_, [&](Index index) { return NumberAt(index) >= bound; }));
      }
    }
    std::erase(starts, size_);
    std::ranges::sort(starts);
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
    return starts;
  }

 private:
  int64_t NumberAt(Index index) const { return static_cast<int64_t>(first_ + absl::int128(index) * step_); }

  int64_t first_;
  Index size_;
  int step_;
  int digits_;
};

}  // namespace

absl::StatusOr<KeyValuesPtr> IntegerValues(const KeyProperties& properties) {
  ASSIGN_OR_RETURN(const std::string range, properties.Require("range"));
  const std::vector<absl::string_view> bounds = absl::StrSplit(range, ',');
  int64_t first = 0;
  int64_t last = 0;
  if (bounds.size() != 2 || !absl::SimpleAtoi(bounds[0], &first) || !absl::SimpleAtoi(bounds[1], &last)) {
    return properties.Refuse("range", "is not two 64-bit integers, such as 0,23");
  }
  if (first > last) return properties.Refuse("range", "ends before it starts");
  ASSIGN_OR_RETURN(const int step, properties.PositiveNumber("interval", 1));
  ASSIGN_OR_RETURN(const int digits, properties.PositiveNumber("digits", 1));
  if (digits > kMaxDigits) return properties.Refuse("digits", absl::StrFormat("is over %d", kMaxDigits));
  return std::make_shared<Integers>(first, last, step, digits);
}

}  // namespace gluepot::projection
