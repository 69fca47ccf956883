#include "server/filter/value.h"

#include <charconv>
#include <chrono>
#include <limits>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace gluepot::filter {
namespace {

// Glue is written in Java, whose decimals have a 32-bit scale.
constexpr int64_t kMaxExponent = std::numeric_limits<int32_t>::max();
constexpr size_t kFractionDigits = 9;

bool Consume(absl::string_view& text, char expected) {
  if (text.empty() || text.front() != expected) return false;
  text.remove_prefix(1);
  return true;
}

absl::string_view ConsumeDigits(absl::string_view& text) {
  size_t size = 0;
  while (size < text.size() && absl::ascii_isdigit(text[size])) ++size;
  const absl::string_view digits(text.data(), size);
  text.remove_prefix(size);
  return digits;
}

// Reads a run of `min_digits` to `max_digits` digits, at most nine.
bool ConsumeField(absl::string_view& text, size_t min_digits, size_t max_digits, int& field) {
  const absl::string_view digits = ConsumeDigits(text);
  if (digits.size() < min_digits || digits.size() > max_digits) return false;
  field = 0;
  for (const char digit : digits) field = field * 10 + (digit - '0');
  return true;
}

std::optional<int64_t> ConsumeDate(absl::string_view& text) {
  int year = 0;
  int month = 0;
  int day = 0;
  if (!ConsumeField(text, 4, 4, year) || !Consume(text, '-') || !ConsumeField(text, 1, 2, month) ||
      !Consume(text, '-') || !ConsumeField(text, 1, 2, day)) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::optional<int64_t> ConsumeSecondOfDay(absl::string_view& text) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!ConsumeField(text, 2, 2, hour) || !Consume(text, ':') || !ConsumeField(text, 2, 2, minute) ||
      !Consume(text, ':') || !ConsumeField(text, 2, 2, second) || hour > 23 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  return (hour * 60 + minute) * 60 + second;
}

}  // namespace

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  if (sign != other.sign) return sign <=> other.sign;
  const auto mine = std::tie(exponent, digits);
  const auto theirs = std::tie(other.exponent, other.digits);
  return sign < 0 ? theirs <=> mine : mine <=> theirs;
}

std::optional<int64_t> ParseInteger(absl::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Decimal> ParseDecimal(absl::string_view text) {
  const bool negative = Consume(text, '-');
  if (!negative) Consume(text, '+');
  const absl::string_view whole = ConsumeDigits(text);
  const absl::string_view fraction = Consume(text, '.') ? ConsumeDigits(text) : absl::string_view();
  if (whole.empty() && fraction.empty()) return std::nullopt;

  std::optional<int64_t> exponent = 0;
  if (!text.empty()) exponent = Consume(text, 'e') || Consume(text, 'E') ? ParseInteger(text) : std::nullopt;
  if (!exponent || *exponent > kMaxExponent || *exponent < -kMaxExponent) return std::nullopt;

  const std::string digits = absl::StrCat(whole, fraction);
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return Decimal{};
  return Decimal{.sign = negative ? -1 : 1,
                 .exponent = *exponent + static_cast<int64_t>(whole.size()) - static_cast<int64_t>(first),
                 .digits = digits.substr(first, digits.find_last_not_of('0') + 1 - first)};
}

std::optional<int64_t> ParseDate(absl::string_view text) {
  const std::optional<int64_t> days = ConsumeDate(text);
  return text.empty() ? days : std::nullopt;
}

std::optional<Timestamp> ParseTimestamp(absl::string_view text) {
  const std::optional<int64_t> days = ConsumeDate(text);
  if (!days || !Consume(text, ' ')) return std::nullopt;
  const std::optional<int64_t> second = ConsumeSecondOfDay(text);
  if (!second) return std::nullopt;
  int nanoseconds = 0;
  if (Consume(text, '.')) {
    const size_t digits = text.size();
    if (!ConsumeField(text, 1, kFractionDigits, nanoseconds)) return std::nullopt;
    for (size_t i = digits; i < kFractionDigits; ++i) nanoseconds *= 10;
  }
  if (!text.empty()) return std::nullopt;
  return Timestamp{*days, *second * std::nano::den + nanoseconds};
}

std::optional<Value> ParseValue(KeyType type, absl::string_view text) {
  switch (type) {
    case KeyType::kText:
      return std::string(text);
    case KeyType::kInteger:
      return ParseInteger(text);
    case KeyType::kDecimal:
      return ParseDecimal(text);
    case KeyType::kDate:
      return ParseDate(text);
    case KeyType::kTimestamp:
      return ParseTimestamp(text);
    case KeyType::kUnsupported:
      break;
  }
  return std::nullopt;
}

std::string FormatDate(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return absl::StrFormat("%04d-%02d-%02d", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

}  // namespace gluepot::filter
