#include "tests/catalog/naive_filter.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace gluepot::tests {
namespace {

using Row = std::vector<std::string>;

// For each type, the values that are used with it, each with its rank in that type's order. The values were chosen so
// that these are all that parse as the type, among all values here.
const std::map<std::string, std::map<std::string, int>>& Ranks() {
  static const std::map<std::string, std::map<std::string, int>> ranks = {
      {"bigint",
       {{"-10", 0}, {"-9", 1}, {"7", 2}, {"07", 2}, {"10", 3}, {"9007199254740992", 4}, {"9007199254740993", 5}}},
      {"decimal(20,2)",
       {{"-10", 0},
        {"-9", 1},
        {"0.5", 2},
        {"0.50", 2},
        {"7", 3},
        {"07", 3},
        {"10", 4},
        {"9007199254740992", 5},
        {"9007199254740993", 6}}},
      {"date", {{"1969-12-31", 0}, {"2026-2-3", 1}, {"2026-02-03", 1}, {"2026-10-01", 2}}},
  };
  return ranks;
}

std::string Literal(const std::string& value) {
  return absl::StrCat("'", absl::StrReplaceAll(value, {{"'", "''"}}), "'");
}

// The sign of `value` minus `literal`, or nothing if `value` is not of the type.
std::optional<int> Compare(const std::string& type, const std::string& value, const std::string& literal) {
  if (type == "string") return value.compare(literal);
  const std::map<std::string, int>& ranks = Ranks().at(type);
  if (!ranks.contains(value)) return std::nullopt;
  return ranks.at(value) - ranks.at(literal);
}

struct Term {
  std::string text;
  // Nothing for a bad value.
  std::function<std::optional<bool>(const std::string&)> holds;
};

Term RandomTerm(Random& random, const NaiveKey& key) {
  const std::string type = key.type;
  const std::string a = RandomValue(random, type, false);
  const std::string b = RandomValue(random, type, false);
  const auto term = [&](const std::string& text, bool (*test)(int, int)) {
    return Term{absl::StrCat(key.name, " ", text), [=](const std::string& value) -> std::optional<bool> {
                  const std::optional<int> to_a = Compare(type, value, a);
                  return to_a ? std::optional(test(*to_a, *Compare(type, value, b))) : std::nullopt;
                }};
  };
  switch (Below(random, type == "string" ? 11 : 10)) {
    case 0:
      return term("< " + Literal(a), [](int x, int) { return x < 0; });
    case 1:
      return term("<= " + Literal(a), [](int x, int) { return x <= 0; });
    case 2:
      return term("> " + Literal(a), [](int x, int) { return x > 0; });
    case 3:
      return term(">= " + Literal(a), [](int x, int) { return x >= 0; });
    case 4:
      return term("<> " + Literal(a), [](int x, int) { return x != 0; });
    case 5:
      return term(absl::StrCat("IN (", Literal(a), ", ", Literal(b), ")"),
                  [](int x, int y) { return x == 0 || y == 0; });
    case 6:
      return term(absl::StrCat("BETWEEN ", Literal(a), " AND ", Literal(b)),
                  [](int x, int y) { return x >= 0 && y <= 0; });
    case 10:
      return {absl::StrCat(key.name, " LIKE ", Literal(a + "%")),
              [=](const std::string& value) { return value.starts_with(a); }};
    default:
      return term("= " + Literal(a), [](int x, int) { return x == 0; });
  }
}

// With `negated`, `evaluate` is that of NOT (text). A value that the row lacks matches nothing either way.
NaiveFilter Generate(Random& random, const std::vector<NaiveKey>& keys, int depth, bool negated) {
  const size_t shape = depth == 0 ? 0 : Below(random, 8);
  if (shape < 2) {
    const size_t position = Below(random, keys.size());
    const Term term = RandomTerm(random, keys[position]);
    return {term.text, [=](const Row& row) {
              if (position >= row.size()) return Truth::kFalse;
              const std::optional<bool> holds = term.holds(row[position]);
              return !holds ? Truth::kBad : *holds != negated ? Truth::kTrue : Truth::kFalse;
            }};
  }
  if (shape == 2) {
    const NaiveFilter inner = Generate(random, keys, depth - 1, !negated);
    return {absl::StrCat("NOT (", inner.text, ")"), inner.evaluate};
  }
  const bool is_and = shape < 6;
  const NaiveFilter left = Generate(random, keys, depth - 1, negated);
  const NaiveFilter right = Generate(random, keys, depth - 1, negated);
  return {absl::StrCat("(", left.text, is_and ? " AND " : " OR ", right.text, ")"), [=](const Row& row) {
            const Truth x = left.evaluate(row);
            const Truth y = right.evaluate(row);
            return is_and != negated ? std::min(x, y) : std::max(x, y);
          }};
}

}  // namespace

const std::vector<std::string>& KeyTypes() {
  static const std::vector<std::string> types = {"string", "string", "bigint", "bigint", "date", "decimal(20,2)"};
  return types;
}

std::string RandomValue(Random& random, const std::string& type, bool may_be_bad) {
  static const Row texts = {"a", "aa", "a b", "b", "o'neil", "\xc3\xa9", "7", "10"};
  static const Row odd = {"__HIVE_DEFAULT_PARTITION__", "0.5", "2026-02-30", "a\x01"};
  if (may_be_bad && Below(random, 40) == 0) return Pick(random, odd);
  if (type == "string") return Pick(random, texts);
  const std::map<std::string, int>& ranks = Ranks().at(type);
  return std::next(ranks.begin(), static_cast<int>(Below(random, ranks.size())))->first;
}

bool SuitsIndex(const std::string& type, const std::string& value) {
  return type == "string" ? value.find('\x01') == std::string::npos : Ranks().at(type).contains(value);
}

NaiveFilter RandomFilter(Random& random, const std::vector<NaiveKey>& keys) {
  return Generate(random, keys, static_cast<int>(Below(random, 4)), false);
}

}  // namespace gluepot::tests
