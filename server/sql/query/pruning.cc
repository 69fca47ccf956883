#include "server/sql/query/pruning.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/sql/query/planner_limits.h"
#include "server/sql/query/pushdown.h"

namespace gluepot::sql {
namespace {

// The first part that a partition's values do not settle. It is `bound` itself for another scan's.
const BoundExpression* Obstacle(const BoundExpression& bound, int scan) {
  const BoundExpression* own = Within(bound, scan);
  if (own == nullptr) return &bound;
  if (own->kind == BoundExpression::Kind::kColumn) return own->key >= 0 && IsEvaluatedType(own->type) ? nullptr : own;
  if (own->kind == BoundExpression::Kind::kOpaque) return own;
  for (const BoundExpression* argument : own->arguments) {
    if (const BoundExpression* obstacle = Obstacle(*argument, scan)) return obstacle;
  }
  return nullptr;
}

// Whether a partition's values alone can make it fail or, if it is negated, hold.
bool CanRuleOut(const BoundExpression& bound, int scan, bool negated) {
  const BoundExpression* own = Within(bound, scan);
  if (own == nullptr) return false;
  const bool is_call = own->kind == BoundExpression::Kind::kCall;
  if (is_call && own->name == "not") return CanRuleOut(*own->arguments[0], scan, !negated);
  if (!is_call || (own->name != "and" && own->name != "or")) return Obstacle(*own, scan) == nullptr;
  const auto can = [&](const BoundExpression* argument) { return CanRuleOut(*argument, scan, negated); };
  return (own->name == "and") != negated ? std::ranges::any_of(own->arguments, can)
                                         : std::ranges::all_of(own->arguments, can);
}

bool HasRangeOn(const BoundExpression& bound, int scan, const std::set<int>& keys) {
  const BoundExpression* own = Within(bound, scan);
  if (own == nullptr || own->kind != BoundExpression::Kind::kCall) return false;
  const bool is_range =
      own->name == "between" || own->name == "<" || own->name == "<=" || absl::StartsWith(own->name, ">");
  return std::ranges::any_of(own->arguments, [&](const BoundExpression* argument) {
    const BoundExpression* operand = Within(*argument, scan);
    return (is_range && operand != nullptr && keys.contains(operand->key)) || HasRangeOn(*argument, scan, keys);
  });
}

std::string ReasonFor(const BoundExpression& obstacle, int scan) {
  if (Within(obstacle, scan) == nullptr)
    return "It depends on the rows of another table, which Athena learns as it runs.";
  if (obstacle.kind == BoundExpression::Kind::kColumn)
    return absl::StrCat("gluepot does not evaluate keys of type ", obstacle.type, ".");
  if (obstacle.name == kSubquery) return "It depends on the rows of a subquery, which Athena learns as it runs.";
  if (obstacle.name == kAfterWindow) return "It comes after a window function, which must see the other rows too.";
  if (obstacle.name == kTry) return "Athena does not prune by what is within try. For a cast, write try_cast.";
  if (obstacle.name == kOuterUsing) {
    return "Athena does not prune by the USING column of an outer join. Join with ON, and test one side's column.";
  }
  return absl::StrCat("gluepot does not evaluate ", obstacle.name, ".");
}

Verdict Judge(const Term& term, int scan) {
  Verdict verdict;
  std::string data_column;
  bool has_key = false;
  absl::flat_hash_set<const BoundExpression*> seen;
  ForEachColumn(*term.bound, seen, [&](const BoundExpression& column) {
    if (column.scan != scan) return;
    has_key |= column.key >= 0;
    if (column.key >= 0) return;
    if (data_column.empty()) data_column = column.name;
    if (column.type == "date" || absl::StartsWith(column.type, "timestamp")) verdict.time_column = column.name;
  });
  verdict.tests_data = !data_column.empty();
  const BoundExpression* const foreign = ForeignPart(*term.bound, scan);
  const bool can_rule_out = CanRuleOut(*term.bound, scan, false);
  verdict.prunes = term.barrier == nullptr && foreign == nullptr && can_rule_out;
  const BoundExpression* const obstacle = foreign != nullptr ? foreign : Obstacle(*term.bound, scan);
  if (verdict.tests_data && !has_key) {
    verdict.reason = absl::StrCat(data_column, " is a data column, not a partition key.");
  } else if (term.barrier != nullptr) {
    verdict.reason = term.barrier;
    verdict.athena_may_do_more = true;
  } else if (verdict.tests_data && (verdict.prunes || !can_rule_out)) {
    verdict.reason =
        absl::StrCat(verdict.prunes ? "In part: the rest" : "It", " depends on the data column ", data_column, ".");
  } else if (obstacle != nullptr) {
    verdict.athena_may_do_more = true;
    verdict.reason = ReasonFor(*obstacle, scan);
  }
  return verdict;
}

}  // namespace

Pruner::Pruner(const Plan& plan, int scan, const std::set<int>& unsorted_keys, bool is_projected)
    : scan_(plan.scans[scan]), id_(scan), keys_(scan_.keys.size()) {
  for (int key = 0; is_projected && key < std::ssize(keys_); ++key) keys_not_null_.insert(key);
  for (const Term& term : scan_.terms) {
    Judged& judged = terms_.emplace_back(Judged{Judge(term, scan)});
    if (!judged.verdict.prunes) continue;
    judged.is_evaluated = !HasRangeOn(*term.bound, scan, unsorted_keys);
    keys_not_null_.merge(KeysKnownNotNull(*term.bound, scan));
  }
  // A filter on any other key could lose NULL partitions that Athena reads.
  std::vector<std::string> filters;
  for (size_t i = 0; i < terms_.size(); ++i) {
    if (!terms_[i].verdict.prunes) continue;
    const std::optional<std::string> filter = AsFilter(*scan_.terms[i].bound, scan, keys_not_null_);
    terms_[i].is_in_expression = filter.has_value();
    if (filter) filters.push_back(*filter);
  }
  expression_ = absl::StrJoin(filters, " AND ");
}

Value Pruner::Typed(size_t key, absl::string_view value) const {
  if (value == filter::kNullMarker) return Value::Null();
  return Cast(Value::Text(std::string(value)), absl::AsciiStrToLower(scan_.keys[key].declared_type));
}

bool Pruner::LeavesTermsToValues() const {
  return std::ranges::any_of(terms_,
                             [](const Judged& judged) { return judged.is_evaluated && !judged.is_in_expression; });
}

bool Pruner::MayKeep(size_t key, absl::string_view value) {
  std::ranges::fill(keys_, Value());
  keys_[key] = Typed(key, value);
  for (size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i].is_evaluated && Evaluate(*scan_.terms[i].bound, {.scan = id_, .keys = keys_}).Is(false)) return false;
  }
  return true;
}

bool Pruner::Keeps(absl::Span<const absl::string_view> values) {
  for (size_t key = 0; key < keys_.size(); ++key) keys_[key] = key < values.size() ? Typed(key, values[key]) : Value();
  bool has_false = false;
  bool has_null = false;
  bool has_unknown = scan_.may_get_other_terms;
  for (size_t i = 0; i < terms_.size(); ++i) {
    Judged& judged = terms_[i];
    const Value value = judged.is_evaluated ? Evaluate(*scan_.terms[i].bound, {.scan = id_, .keys = keys_}) : Value();
    has_false |= value.Is(false);
    has_null |= value.IsNull();
    // Trino may split `x AND y OR z` into two terms, of which one is then unknown.
    has_unknown |= !value.IsKnown() || !judged.verdict.reason.empty();
    if (!judged.is_evaluated) continue;
    judged.has_doubted |= !value.IsKnown();
    judged.has_decided |= value.IsKnown();
    judged.verdict.is_refused |= value.is_mismatch;
  }
  // Trino folds the AND of all terms, and `NULL AND x` is no constant.
  if (has_false || (has_null && !has_unknown)) return false;
  return std::ranges::none_of(keys_not_null_, [&](int key) { return keys_[key].IsNull(); });
}

std::vector<Verdict> Pruner::Verdicts() const {
  std::vector<Verdict> verdicts;
  for (const Judged& judged : terms_) {
    Verdict& verdict = verdicts.emplace_back(judged.verdict);
    if (verdict.is_refused) {
      verdict.prunes = false;
      verdict.reason = "Athena refuses it with TYPE_MISMATCH. Cast one side, or write the value in the key's type.";
    } else if (verdict.prunes && verdict.reason.empty() &&
               (judged.is_evaluated ? judged.has_doubted : !judged.is_in_expression)) {
      verdict.prunes = judged.has_decided;
      verdict.athena_may_do_more = true;
      verdict.reason = absl::StrCat("gluepot cannot evaluate it for ", judged.has_decided ? "some" : "the",
                                    " partitions, and keeps them.");
    }
  }
  return verdicts;
}

}  // namespace gluepot::sql
