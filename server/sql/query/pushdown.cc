#include "server/sql/query/pushdown.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/filter/key_type.h"
#include "server/filter/text.h"

namespace gluepot::sql {
namespace {

// Well within what a filter may nest.
constexpr int kMaxFilterDepth = 20;

// `a < b` is false where `a >= b`, its negation, is true, and says the same as `b > a`, its mirror.
struct Symbol {
  absl::string_view symbol;
  absl::string_view negation;
  absl::string_view mirror;
};

constexpr Symbol kSymbols[] = {{"=", "<>", "="},  {"<>", "=", "<>"}, {"<", ">=", ">"},
                               {"<=", ">", ">="}, {">", "<=", "<"},  {">=", "<", "<="}};

const Symbol* FindSymbol(absl::string_view symbol) {
  const auto* found = std::ranges::find(kSymbols, symbol, &Symbol::symbol);
  return found == std::end(kSymbols) ? nullptr : found;
}

// Nothing unless the operand is a constant of the key's own type. A filter would convert others as Trino does not.
std::optional<std::string> LiteralFor(const BoundExpression& key, const BoundExpression* operand) {
  if (operand == nullptr || operand->kind != BoundExpression::Kind::kConstant) return std::nullopt;
  const Value& value = operand->constant;
  const filter::KeyType type = filter::ClassifyType(key.type);
  if (type == filter::KeyType::kInteger && value.type == Value::Type::kInteger) return absl::StrCat(value.number);
  const bool fits = type == filter::KeyType::kText ? value.type == Value::Type::kText
                                                   : type == filter::KeyType::kDate && value.type == Value::Type::kDate;
  // A filter reads a backslash before a quote as an escape.
  if (!fits || absl::StrContains(value.text, '\\')) return std::nullopt;
  return filter::AsLiteral(Cast(value, "varchar").text);
}

// One comparison, IN, BETWEEN or LIKE of a key with constants.
std::optional<std::string> AsCondition(const BoundExpression& call, int scan, const std::set<int>& keys, bool negated) {
  std::vector<const BoundExpression*> operands;
  operands.reserve(call.arguments.size());
  for (const BoundExpression* argument : call.arguments) operands.push_back(Within(*argument, scan));
  const auto is_key = [&](const BoundExpression* operand) {
    return operand != nullptr && keys.contains(operand->key) && IsEvaluatedType(operand->type);
  };
  const Symbol* comparison = FindSymbol(call.name);
  if (comparison != nullptr && !is_key(operands[0])) {
    std::ranges::reverse(operands);
    comparison = FindSymbol(comparison->mirror);
  }
  if (!is_key(operands[0])) return std::nullopt;
  std::vector<std::string> literals;
  for (const BoundExpression* operand : absl::MakeSpan(operands).subspan(1)) {
    std::optional<std::string> literal = LiteralFor(*operands[0], operand);
    if (!literal) return std::nullopt;
    literals.push_back(*std::move(literal));
  }
  const std::string key = filter::AsName(operands[0]->name);
  if (comparison != nullptr)
    return absl::StrCat(key, " ", negated ? comparison->negation : comparison->symbol, " ", literals[0]);
  const std::string start = absl::StrCat(key, negated ? " NOT " : " ");
  if (call.name == "in") return absl::StrCat(start, "IN (", absl::StrJoin(literals, ", "), ")");
  if (call.name == "between") return absl::StrCat(start, "BETWEEN ", literals[0], " AND ", literals[1]);
  const bool is_like = call.name == "like" && literals.size() == 1 && operands[1]->constant.type == Value::Type::kText;
  return is_like ? std::optional(absl::StrCat(start, "LIKE ", literals[0])) : std::nullopt;
}

std::optional<std::string> AsFilterAt(int depth, const BoundExpression& condition, int scan, const std::set<int>& keys,
                                      bool negated) {
  const BoundExpression* own = Within(condition, scan);
  if (own == nullptr || own->kind != BoundExpression::Kind::kCall || depth > kMaxFilterDepth) return std::nullopt;
  if (own->name == "not") return AsFilterAt(depth, *own->arguments[0], scan, keys, !negated);
  if (own->name != "and" && own->name != "or") return AsCondition(*own, scan, keys, negated);
  // Under a NOT, an OR acts as an AND, and an AND as an OR.
  const bool needs_all = (own->name == "and") != negated;
  std::vector<std::string> parts;
  for (const BoundExpression* argument : own->arguments) {
    std::optional<std::string> part = AsFilterAt(depth + 1, *argument, scan, keys, negated);
    if (!part && !needs_all) return std::nullopt;
    if (part) parts.push_back(*std::move(part));
  }
  if (parts.empty()) return std::nullopt;
  return absl::StrCat("(", absl::StrJoin(parts, needs_all ? " AND " : " OR "), ")");
}

}  // namespace

std::optional<std::string> AsFilter(const BoundExpression& condition, int scan, const std::set<int>& keys) {
  return AsFilterAt(0, condition, scan, keys, false);
}

}  // namespace gluepot::sql
