#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/filter/lexer.h"
#include "server/filter/predicate.h"

namespace gluepot::filter {

// Of brackets and NOTs. Hive nests one level for each OR, which in 2048 characters stays under 230.
inline constexpr int kMaxNestingDepth = 256;

// An expression as it was written. Its tokens point into the expression.
struct Syntax {
  enum class Kind { kAnd, kOr, kNot, kCondition };

  Kind kind = Kind::kAnd;
  std::vector<Syntax> children;

  // Of a kCondition. Either side may turn out to be the key.
  Token left;
  Operator op = Operator::kEqual;
  bool negated = false;
  std::vector<Token> right;
};

// A blank expression is a kAnd of nothing.
absl::StatusOr<Syntax> Parse(absl::string_view expression);

}  // namespace gluepot::filter
