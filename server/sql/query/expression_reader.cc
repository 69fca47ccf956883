// Reads an expression by recursive descent. The rules come in the order of their operators, from the loosest to the
// tightest, and each leaves what it read in `result`. An operator is a call, whose first argument is what came before:
//
//   NOT n + 1 > 2 OR shop = 'eu'    gives    or(not(>(+(n, 1), 2)), =(shop, 'eu'))

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/status_macros.h"
#include "server/sql/query/reader.h"

namespace gluepot::sql {
namespace {

// From the loosest to the tightest.
constexpr std::array<absl::string_view, 3> kArithmetic = {"||", "+ -", "* / %"};

// Empty if the next token is none of them.
absl::string_view AcceptOneOf(Tokens& tokens, absl::string_view symbols) {
  for (const absl::string_view symbol : absl::StrSplit(symbols, ' ')) {
    if (tokens.Peek().Is(symbol)) return tokens.Take().text;
  }
  return {};
}

// Makes `expression` the first argument of a new node, which takes its place.
void WrapIn(Expression::Kind kind, Expression& expression) {
  std::vector<Expression> arguments;
  arguments.push_back(std::move(expression));
  expression = {.kind = kind, .first = arguments[0].first};
  expression.arguments = std::move(arguments);
}

void WrapInCall(absl::string_view function, Expression& expression) {
  WrapIn(Expression::Kind::kCall, expression);
  expression.function = std::string(function);
}

}  // namespace

absl::Status QueryReader::Finish(Expression& expression) const {
  expression.text = tokens_.Since(expression.first);
  for (const Expression& argument : expression.arguments)
    expression.height = std::max(expression.height, argument.height + 1);
  if (expression.height <= kMaxNesting) return absl::OkStatus();
  return tokens_.ErrorAt(expression.first, absl::StrCat("this expression nests over ", kMaxNesting, " deep"));
}

absl::Status QueryReader::ReadExpression(Expression& result) {
  return Nest([&] { return ReadLogic("or", result); });
}

absl::Status QueryReader::ReadExpressions(std::vector<Expression>& list) {
  do {
    RETURN_IF_ERROR(ReadExpression(list.emplace_back()));
  } while (tokens_.Accept(","));
  return absl::OkStatus();
}

absl::Status QueryReader::ReadLogic(absl::string_view word, Expression& result) {
  const auto read = [&](Expression& operand) {
    return word == "or" ? ReadLogic("and", operand) : ReadNegation(operand);
  };
  RETURN_IF_ERROR(read(result));
  if (!tokens_.Peek().Is(word)) return absl::OkStatus();
  WrapInCall(word, result);
  while (tokens_.Accept(word)) RETURN_IF_ERROR(read(result.arguments.emplace_back()));
  return Finish(result);
}

absl::Status QueryReader::ReadNegation(Expression& result) {
  if (!tokens_.Peek().Is("NOT")) return ReadPredicate(result);
  result = {.kind = Expression::Kind::kCall, .first = tokens_.Take(), .function = "not"};
  RETURN_IF_ERROR(Nest([&] { return ReadNegation(result.arguments.emplace_back()); }));
  return Finish(result);
}

absl::Status QueryReader::ReadOperand(Expression& call) { return ReadArithmetic(0, call.arguments.emplace_back()); }

absl::Status QueryReader::ReadPredicate(Expression& result) {
  RETURN_IF_ERROR(ReadArithmetic(0, result));
  if (const absl::string_view symbol = AcceptOneOf(tokens_, "= <> != < <= > >="); !symbol.empty()) {
    WrapInCall(symbol == "!=" ? "<>" : symbol, result);
    RETURN_IF_ERROR(ReadOperand(result));
    return Finish(result);
  }
  const bool has_is = tokens_.Accept("IS");
  const bool is_negated = tokens_.Accept("NOT");
  // The IN of position(a IN b) has no bracket, and is left to the call.
  const bool may_be_list = is_negated || Tokens(tokens_).Accept("IN (");
  if (has_is) {
    RETURN_IF_ERROR(ReadIs(result));
  } else if (may_be_list && tokens_.Accept("IN")) {
    RETURN_IF_ERROR(ReadIn(result));
  } else if (tokens_.Accept("BETWEEN")) {
    RETURN_IF_ERROR(ReadBetween(result));
  } else if (tokens_.Accept("LIKE")) {
    RETURN_IF_ERROR(ReadLike(result));
  } else {
    return is_negated ? tokens_.Mismatch("'BETWEEN', 'IN', 'LIKE'") : absl::OkStatus();
  }
  RETURN_IF_ERROR(Finish(result));
  if (!is_negated) return absl::OkStatus();
  WrapInCall("not", result);
  return Finish(result);
}

absl::Status QueryReader::ReadIs(Expression& result) {
  if (tokens_.Accept("NULL")) {
    WrapInCall("is null", result);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(tokens_.Expect("DISTINCT FROM"));
  WrapInCall("is distinct from", result);
  return ReadOperand(result);
}

absl::Status QueryReader::ReadIn(Expression& result) {
  WrapInCall("in", result);
  RETURN_IF_ERROR(ReadBracketed(result.arguments.emplace_back(), /*is_list=*/true));
  if (result.arguments.back().function != "row") return absl::OkStatus();
  // A list was read as a row. Its items become arguments.
  std::vector<Expression> items = std::move(result.arguments.back().arguments);
  result.arguments.pop_back();
  std::ranges::move(items, std::back_inserter(result.arguments));
  return absl::OkStatus();
}

absl::Status QueryReader::ReadBetween(Expression& result) {
  WrapInCall("between", result);
  RETURN_IF_ERROR(ReadOperand(result));
  RETURN_IF_ERROR(tokens_.Expect("AND"));
  return ReadOperand(result);
}

absl::Status QueryReader::ReadLike(Expression& result) {
  WrapInCall("like", result);
  RETURN_IF_ERROR(ReadOperand(result));
  return tokens_.Accept("ESCAPE") ? ReadOperand(result) : absl::OkStatus();
}

// Each operator adds a level to the tree. From half the limit on, one kLongChain takes the remaining operands.
absl::Status QueryReader::ReadArithmetic(size_t level, Expression& result) {
  if (level == kArithmetic.size()) return ReadSigned(result);
  RETURN_IF_ERROR(ReadArithmetic(level + 1, result));
  const auto is_long_chain = [&] { return result.kind == Expression::Kind::kLongChain; };
  for (;;) {
    const absl::string_view symbol = AcceptOneOf(tokens_, kArithmetic[level]);
    if (symbol.empty()) break;
    if (!is_long_chain() && result.height >= kMaxNesting / 2) WrapIn(Expression::Kind::kLongChain, result);
    if (!is_long_chain()) WrapInCall(symbol, result);
    RETURN_IF_ERROR(ReadArithmetic(level + 1, result.arguments.emplace_back()));
    if (!is_long_chain()) RETURN_IF_ERROR(Finish(result));
  }
  // Finish visits every argument, so a long chain gets it only once.
  return is_long_chain() ? Finish(result) : absl::OkStatus();
}

absl::Status QueryReader::ReadSigned(Expression& result) {
  tokens_.Accept("+");
  if (tokens_.Peek().Is("-")) {
    result = {.kind = Expression::Kind::kCall, .first = tokens_.Take(), .function = "-"};
    RETURN_IF_ERROR(Nest([&] { return ReadSigned(result.arguments.emplace_back()); }));
    return Finish(result);
  }
  RETURN_IF_ERROR(ReadPrimary(result));
  for (;;) {
    RETURN_IF_ERROR(Finish(result));
    if (tokens_.Accept("[")) {
      WrapIn(Expression::Kind::kSubscript, result);
      RETURN_IF_ERROR(ReadExpression(result.arguments.emplace_back()));
      RETURN_IF_ERROR(tokens_.Expect("]"));
    } else if (tokens_.Accept(".")) {
      WrapIn(Expression::Kind::kField, result);
      tokens_.Take();
    } else if (tokens_.Accept("AT TIME ZONE")) {
      WrapInCall("at_timezone", result);
      RETURN_IF_ERROR(ReadPrimary(result.arguments.emplace_back()));
    } else {
      return absl::OkStatus();
    }
  }
}

}  // namespace gluepot::sql
