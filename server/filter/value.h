// The typed reading of a partition value or a literal. Nothing is rounded, and blanks are not trimmed.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "absl/strings/string_view.h"
#include "server/filter/key_type.h"

namespace gluepot::filter {

// sign * 0.digits * 10^exponent, with no zero at either end of `digits`, so that equal numbers have equal fields.
struct Decimal {
  int sign = 0;
  int64_t exponent = 0;
  std::string digits;

  bool operator==(const Decimal&) const = default;
  std::strong_ordering operator<=>(const Decimal& other) const;
};

struct Timestamp {
  int64_t days = 0;
  int64_t nanosecond_of_day = 0;

  auto operator<=>(const Timestamp&) const = default;
};

// Integers and dates are both int64_t.
using Value = std::variant<std::string, int64_t, Decimal, Timestamp>;

std::optional<int64_t> ParseInteger(absl::string_view text);
std::optional<Decimal> ParseDecimal(absl::string_view text);
// yyyy-MM-dd, where month and day may have one digit, as days since 1970.
std::optional<int64_t> ParseDate(absl::string_view text);
// A date, a blank, HH:mm:ss and up to nine fraction digits.
std::optional<Timestamp> ParseTimestamp(absl::string_view text);

std::optional<Value> ParseValue(KeyType type, absl::string_view text);

std::string FormatDate(int64_t days);

}  // namespace gluepot::filter
