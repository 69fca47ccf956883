// A filter after its names and types are resolved.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "server/filter/key_type.h"
#include "server/filter/value.h"

namespace gluepot::filter {

class LikePattern;

enum class Operator { kEqual, kLess, kGreater, kBetween, kIn, kLike, kIsNull };

struct Literal {
  Value value;
  std::string text;
};

// One test of one key. `<>`, `>=` and `<=` are the negations of kEqual, kLess and kGreater.
struct Condition {
  size_t key = 0;  // Its position among the table's keys.
  KeyType type = KeyType::kText;
  Operator op = Operator::kEqual;
  bool negated = false;
  bool under_not = false;         // It was written with or inside a NOT, which keeps Glue from using an index.
  std::vector<Literal> literals;  // Sorted, for kIn.

  std::shared_ptr<const LikePattern> like;  // The literal of a kLike, compiled.

  bool IsRange() const { return op == Operator::kLess || op == Operator::kGreater || op == Operator::kBetween; }
};

// There is no NOT node: negation is pushed into the conditions, so a value that a row lacks fails either way.
// No node has a child of its own kind. The blank filter is a kAnd of nothing.
struct Predicate {
  enum class Kind { kAnd, kOr, kCondition };

  Kind kind = Kind::kAnd;
  std::vector<Predicate> children;
  Condition condition;

  // The top-level terms, all of which must hold.
  absl::Span<const Predicate> Terms() const {
    return kind == Kind::kAnd ? absl::MakeConstSpan(children) : absl::MakeConstSpan(this, 1);
  }

  template <class Visit>
  void ForEachCondition(const Visit& visit) const {
    if (kind == Kind::kCondition) visit(condition);
    for (const Predicate& child : children) child.ForEachCondition(visit);
  }
};

}  // namespace gluepot::filter
