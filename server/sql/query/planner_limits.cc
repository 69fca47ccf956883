#include "server/sql/query/planner_limits.h"

#include <algorithm>
#include <array>
#include <vector>

#include "server/filter/like.h"

namespace gluepot::sql {
namespace {

constexpr std::array<absl::string_view, 6> kComparisons = {"=", "<>", "<", "<=", ">", ">="};

bool IsKnownConstant(const BoundExpression* bound) {
  return bound != nullptr && bound->kind == BoundExpression::Kind::kConstant && !bound->constant.IsNull();
}

// The key that a test such as `k IN (1, 2)` bounds, or -1.
int KeyBoundedBy(const BoundExpression& test, int scan, bool negated) {
  std::vector<const BoundExpression*> operands;
  operands.reserve(test.arguments.size());
  for (const BoundExpression* argument : test.arguments) operands.push_back(Within(*argument, scan));
  const bool is_comparison = std::ranges::count(kComparisons, test.name) > 0;
  if (is_comparison && IsKnownConstant(operands[0])) std::ranges::reverse(operands);
  const BoundExpression* const subject = operands[0];
  if (subject == nullptr || !std::all_of(operands.begin() + 1, operands.end(), IsKnownConstant)) return -1;
  if (test.name == "is null") return negated ? subject->key : -1;
  if (test.name == "like" || test.name == "starts_with") {
    const bool has_prefix = operands.size() == 2 && !filter::LikePrefix(operands[1]->constant.text).empty();
    return has_prefix && !negated ? subject->key : -1;
  }
  if (!is_comparison && test.name != "between") return test.name == "in" ? subject->key : -1;
  const bool is_cast_to_date = subject->kind == BoundExpression::Kind::kCall && subject->yields == Value::Type::kDate &&
                               (subject->name == "cast" || subject->name == "date");
  if (!is_cast_to_date) return subject->key;
  const BoundExpression* const text = Within(*subject->arguments[0], scan);
  const auto is_date = [](const BoundExpression* operand) { return operand->yields == Value::Type::kDate; };
  return text != nullptr && !negated && test.name != "<>" && std::ranges::all_of(operands, is_date) ? text->key : -1;
}

std::set<int> KeysBoundedBy(const BoundExpression& condition, int scan, bool negated) {
  const BoundExpression* own = Within(condition, scan);
  if (own == nullptr || own->kind != BoundExpression::Kind::kCall) return {};
  if (own->name == "not") return KeysBoundedBy(*own->arguments[0], scan, !negated);
  if (own->name != "and" && own->name != "or") {
    const int key = KeyBoundedBy(*own, scan, negated);
    return key < 0 ? std::set<int>() : std::set{key};
  }
  const bool needs_all = (own->name == "and") != negated;
  std::set<int> keys = KeysBoundedBy(*own->arguments[0], scan, negated);
  for (const BoundExpression* argument : absl::MakeSpan(own->arguments).subspan(1)) {
    std::set<int> more = KeysBoundedBy(*argument, scan, negated);
    if (needs_all) {
      keys.merge(more);
    } else {
      std::erase_if(keys, [&](int key) { return !more.contains(key); });
    }
  }
  return keys;
}

// Such as `x = 1 OR x = 2`, which Trino first rewrites as `x IN (1, 2)`.
bool IsListOfEqualities(const BoundExpression& condition) {
  if (condition.kind != BoundExpression::Kind::kCall || condition.name != "or") return false;
  const BoundExpression& first = *condition.arguments[0];
  return std::ranges::all_of(condition.arguments, [&](const BoundExpression* test) {
    return test->kind == BoundExpression::Kind::kCall && test->name == "=" && IsKnownConstant(test->arguments[1]) &&
           test->arguments[0] == first.arguments[0] && test->arguments[1]->yields == first.arguments[1]->yields;
  });
}

bool IsCall(const Expression& expression, absl::string_view function) {
  return expression.kind == Expression::Kind::kCall && expression.function == function;
}

bool IsSingleTest(const Expression& test) {
  if (IsCall(test, "not") && test.arguments.size() == 1) return IsSingleTest(test.arguments[0]);
  return !IsCall(test, "and") && !IsCall(test, "or");
}

}  // namespace

std::vector<std::vector<const BoundExpression*>> BranchesMultipliedOut(const Expression& where,
                                                                       const BoundExpression& bound) {
  if (!IsCall(where, "or") || bound.kind != BoundExpression::Kind::kCall) return {};
  std::vector<std::vector<const BoundExpression*>> branches;
  double tests_before = 0;
  auto tests_after = static_cast<double>(where.arguments.size());
  for (size_t i = 0; i < where.arguments.size(); ++i) {
    const Expression& written = where.arguments[i];
    const BoundExpression* const branch = bound.arguments[i];
    if (IsSingleTest(written)) {
      branches.push_back({branch});
    } else if (IsCall(written, "and") && branch->kind == BoundExpression::Kind::kCall &&
               std::ranges::all_of(written.arguments, IsSingleTest)) {
      branches.push_back(branch->arguments);
    } else {
      return {};
    }
    tests_before += static_cast<double>(branches.back().size());
    tests_after *= static_cast<double>(branches.back().size());
  }
  if (tests_after > 2 * tests_before) return {};
  return branches;
}

const BoundExpression* ForeignPart(const BoundExpression& condition, int scan) {
  absl::flat_hash_set<const BoundExpression*> seen;
  for (std::vector<const BoundExpression*> waiting = {&condition}; !waiting.empty();) {
    const BoundExpression* const next = waiting.back();
    waiting.pop_back();
    const BoundExpression* const own = Within(*next, scan);
    if (own == nullptr) return next;
    if (own->kind == BoundExpression::Kind::kOpaque && !own->is_scalar) return own;
    if (seen.insert(own).second) waiting.insert(waiting.end(), own->arguments.rbegin(), own->arguments.rend());
  }
  return nullptr;
}

// Each expression in the text is bound on its own, so one that is met twice is a column.
bool RepeatsComputedColumn(const BoundExpression& condition, int scan) {
  if (IsListOfEqualities(condition)) return RepeatsComputedColumn(*condition.arguments[0], scan);
  absl::flat_hash_set<const BoundExpression*> seen;
  for (std::vector<const BoundExpression*> waiting = {&condition}; !waiting.empty();) {
    const BoundExpression& next = *waiting.back();
    waiting.pop_back();
    // Where the branches of a UNION differ in type, as int and bigint do, Trino computes a cast.
    const bool may_be_cast = next.kind == BoundExpression::Kind::kEither && next.type.empty() &&
                             next.arguments.size() > 1 && next.yields == Value::Type::kInteger;
    const bool is_computed = next.kind == BoundExpression::Kind::kCall || next.is_scalar || may_be_cast;
    if (is_computed && !seen.insert(&next).second) return true;
    if (next.kind == BoundExpression::Kind::kOpaque && !next.is_scalar) continue;
    for (const BoundExpression* argument : next.arguments) {
      if (argument->kind != BoundExpression::Kind::kSide || argument->Covers(scan)) waiting.push_back(argument);
    }
  }
  return false;
}

std::set<int> KeysKnownNotNull(const BoundExpression& condition, int scan) {
  return KeysBoundedBy(condition, scan, false);
}

}  // namespace gluepot::sql
