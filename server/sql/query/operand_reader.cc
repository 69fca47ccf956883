// Reads what stands between an expression's operators: a name, a constant, a call, a CASE or a pair of brackets.

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "proto/support/fold_name.h"
#include "server/sql/literals.h"
#include "server/sql/query/reader.h"
#include "server/sql/values/numbers.h"

namespace gluepot::sql {
namespace {

constexpr std::array<absl::string_view, 40> kReservedInQueries = {
    "and",    "as",        "between", "by",     "case", "cast", "cross",   "distinct", "else",   "end",
    "escape", "except",    "exists",  "false",  "for",  "from", "full",    "group",    "having", "in",
    "inner",  "intersect", "is",      "join",   "left", "like", "natural", "not",      "null",   "on",
    "or",     "order",     "right",   "select", "then", "true", "union",   "using",    "when",   "where"};

constexpr std::array<absl::string_view, 8> kWithoutBrackets = {"current_catalog",   "current_schema", "current_date",
                                                               "current_timestamp", "localtimestamp", "current_time",
                                                               "localtime",         "current_user"};

// Adds an argument to `call`, and gives the place for its query.
std::shared_ptr<const Query>& AddSubquery(const Token& first, Expression& call) {
  return call.arguments.emplace_back(Expression{.kind = Expression::Kind::kSubquery, .first = first}).query;
}

// What the token adds to the number of open brackets.
int BracketsOpenedBy(const Token& token) {
  if (token.Is("(")) return 1;
  return token.Is(")") ? -1 : 0;
}

// Such as INTERVAL - '1' DAY. Without the text, the word is a name.
bool StartsInterval(Tokens ahead) {
  if (!ahead.Accept("INTERVAL")) return false;
  if (!ahead.Accept("+")) ahead.Accept("-");
  return ahead.Peek().kind == Token::Kind::kSingleQuoted;
}

// 1.5 is a decimal, and 1.5e0 is a double.
Value NumberOfToken(absl::string_view text) {
  if (const std::optional<int64_t> number = IntegerOf(text)) return Value::Integer(*number);
  return text.find_first_of("eE") == absl::string_view::npos ? DecimalOfText(text) : DoubleOfText(text);
}

void AddText(std::string text, Expression& call) {
  call.arguments.push_back({.constant = Value::Text(std::move(text))});
}

}  // namespace

bool QueryReader::AtName() const {
  const Token& next = tokens_.Peek();
  if (next.kind != Token::Kind::kWord) return next.kind == Token::Kind::kDoubleQuoted;
  return !next.Is("WITH") && std::ranges::none_of(kReservedInQueries, [&](auto word) { return next.Is(word); });
}

absl::Status QueryReader::ReadName(std::string& name) {
  if (!AtName()) {
    const bool is_ticked = tokens_.Peek().kind == Token::Kind::kBackTicked;
    return tokens_.Mismatch("a name", is_ticked ? "A query quotes a name in double quotes, not in back-ticks." : "");
  }
  name = FoldName(tokens_.Unquote(tokens_.Take()));
  return absl::OkStatus();
}

absl::Status QueryReader::ReadPrimary(Expression& result) {
  result.first = tokens_.Peek();
  if (result.first.Is("(")) return ReadBracketed(result);
  if (result.first.kind == Token::Kind::kWord) return ReadWord(result);
  if (result.first.kind == Token::Kind::kDoubleQuoted || result.first.kind == Token::Kind::kBackTicked) {
    return ReadNameOrCall(result);
  }
  if (result.first.kind == Token::Kind::kSingleQuoted) {
    result.constant = Value::Text(tokens_.Unquote(result.first));
  } else if (result.first.kind == Token::Kind::kNumber) {
    result.constant = NumberOfToken(result.first.text);
  } else if (result.first.Is("*")) {
    result.kind = Expression::Kind::kStar;
  } else if (!result.first.Is("?")) {
    return tokens_.Mismatch("<expression>");
  }
  tokens_.Take();
  return absl::OkStatus();
}

absl::Status QueryReader::ReadBracketed(Expression& result, bool is_list) {
  const Token open = tokens_.Peek();
  result.first = open;
  if (AtQuery()) {
    result.kind = Expression::Kind::kSubquery;
    return ReadBracketedQuery(result.query);
  }
  RETURN_IF_ERROR(tokens_.Expect("("));
  if (!tokens_.Peek().Is(")")) RETURN_IF_ERROR(ReadExpressions(result.arguments));
  if (result.arguments.size() == 1 && result.arguments[0].query != nullptr && !tokens_.Peek().Is(")")) {
    return ReadLoosely(result);  // The branches of ((SELECT ...) UNION ...).
  }
  RETURN_IF_ERROR(tokens_.Expect(")"));
  if (tokens_.Accept("->")) {
    result.kind = Expression::Kind::kLambda;
    for (const Expression& parameter : std::exchange(result.arguments, {})) {
      result.names.insert(result.names.end(), parameter.names.begin(), parameter.names.end());
    }
    return ReadExpression(result.arguments.emplace_back());
  }
  // Brackets around one expression only group it, but a list of one row is not that row.
  if (result.arguments.size() == 1 && !(is_list && result.arguments[0].function == "row")) {
    result = Expression(std::move(result.arguments[0]));
    result.first = open;
  } else {
    result.kind = Expression::Kind::kCall;
    result.function = "row";
  }
  return Finish(result);
}

absl::Status QueryReader::ReadWord(Expression& result) {
  const std::string word = absl::AsciiStrToLower(result.first.text);
  Tokens after = tokens_;
  after.Take();
  if (word == "null" || word == "true" || word == "false") {
    result.constant = word == "null" ? Value::Null() : Value::Boolean(word == "true");
    tokens_ = after;
    return absl::OkStatus();
  }
  result.kind = Expression::Kind::kCall;
  result.function = word;
  if (tokens_.Accept("CASE")) return ReadCase(result);
  if (tokens_.Accept("CAST (") || tokens_.Accept("TRY_CAST (")) return ReadCast(result);
  if (tokens_.Accept("EXISTS")) return ReadBracketed(result.arguments.emplace_back());
  if (tokens_.Accept("ARRAY [")) {
    if (!tokens_.Peek().Is("]")) RETURN_IF_ERROR(ReadExpressions(result.arguments));
    return tokens_.Expect("]");
  }
  if (tokens_.Accept("EXTRACT (")) {
    result.function = absl::AsciiStrToLower(tokens_.Take().text);
    RETURN_IF_ERROR(tokens_.Expect("FROM"));
    RETURN_IF_ERROR(ReadExpression(result.arguments.emplace_back()));
    return tokens_.Expect(")");
  }
  if (StartsInterval(tokens_)) return ReadInterval(result);
  if (AtName() && after.Peek().kind == Token::Kind::kSingleQuoted) return ReadTypedLiteral(result);
  const bool is_bare_call = std::ranges::count(kWithoutBrackets, word) > 0 && !after.Peek().Is("(");
  if (!is_bare_call) return ReadNameOrCall(result);
  tokens_ = after;
  return absl::OkStatus();
}

// DATE '2026-07-10' becomes cast('2026-07-10', 'date').
absl::Status QueryReader::ReadTypedLiteral(Expression& call) {
  const std::string keyword = absl::AsciiStrToLower(tokens_.Take().text);
  const std::string text = tokens_.Unquote(tokens_.Take());
  call.function = "cast";
  AddText(text, call);
  AddText(TypeOfLiteral(keyword, text), call);
  return absl::OkStatus();
}

// INTERVAL - '1-2' YEAR TO MONTH becomes interval('-1-2', 'YEAR', 'MONTH').
absl::Status QueryReader::ReadInterval(Expression& call) {
  RETURN_IF_ERROR(tokens_.Expect("INTERVAL"));
  const bool is_negative = !tokens_.Accept("+") && tokens_.Accept("-");
  AddText(absl::StrCat(is_negative ? "-" : "", tokens_.Unquote(tokens_.Take())), call);
  AddText(std::string(tokens_.Take().text), call);
  if (tokens_.Accept("TO")) AddText(std::string(tokens_.Take().text), call);
  return absl::OkStatus();
}

absl::Status QueryReader::ReadNameOrCall(Expression& result) {
  result.kind = Expression::Kind::kName;
  result.function.clear();
  if (!AtName() && result.first.kind == Token::Kind::kWord) return tokens_.Mismatch("<expression>");
  RETURN_IF_ERROR(ReadName(result.names.emplace_back()));
  while (result.kind == Expression::Kind::kName && tokens_.Accept(".")) {
    if (tokens_.Accept("*")) {
      result.kind = Expression::Kind::kStar;
    } else {
      RETURN_IF_ERROR(ReadName(result.names.emplace_back()));
    }
  }
  if (tokens_.Accept("->")) {
    result.kind = Expression::Kind::kLambda;
    return ReadExpression(result.arguments.emplace_back());
  }
  if (!tokens_.Accept("(")) return absl::OkStatus();
  result.kind = Expression::Kind::kCall;
  result.function = std::exchange(result.names, {}).back();
  return ReadCall(result);
}

absl::Status QueryReader::ReadCall(Expression& call) {
  if (!tokens_.Accept("DISTINCT") && !tokens_.Accept("FROM")) AcceptAll();
  if (tokens_.Peek().Is("SELECT") || tokens_.Peek().Is("WITH") || tokens_.Peek().Is("VALUES")) {  // After ANY or ALL.
    RETURN_IF_ERROR(ReadQuery(AddSubquery({}, call)));
  } else if (!tokens_.Peek().Is(")")) {
    do {
      RETURN_IF_ERROR(ReadExpression(call.arguments.emplace_back()));
    } while (tokens_.Accept(",") ||
             (call.function == "substring" && (tokens_.Accept("FROM") || tokens_.Accept("FOR"))));
  }
  if (!tokens_.Accept(")")) RETURN_IF_ERROR(ReadLoosely(call));
  while (tokens_.Accept("WITHIN GROUP (") || tokens_.Accept("FILTER (")) RETURN_IF_ERROR(ReadLoosely(call));
  if (!tokens_.Accept("IGNORE NULLS")) tokens_.Accept("RESPECT NULLS");
  return ReadWindow(call);
}

// The OVER after a call, if there is one.
absl::Status QueryReader::ReadWindow(Expression& call) {
  const Tokens before = tokens_;
  if (!tokens_.Accept("OVER") || !(tokens_.Peek().Is("(") || AtName())) {
    tokens_ = before;  // The word may be an alias.
    return absl::OkStatus();
  }
  const bool has_inner_window = call.is_window;
  call.is_window = true;
  if (!tokens_.Take().Is("(")) return absl::OkStatus();
  if (!has_inner_window && tokens_.Accept("PARTITION BY")) RETURN_IF_ERROR(ReadExpressions(call.window_keys));
  return ReadLoosely(call);
}

absl::Status QueryReader::ReadCast(Expression& call) {
  RETURN_IF_ERROR(ReadExpression(call.arguments.emplace_back()));
  RETURN_IF_ERROR(tokens_.Expect("AS"));
  std::string type;
  for (int open = 0; !tokens_.AtEnd() && (open > 0 || !tokens_.Peek().Is(")"));) {
    const Token token = tokens_.Take();
    open += BracketsOpenedBy(token);
    type += absl::AsciiStrToLower(token.text);
  }
  AddText(std::move(type), call);
  return tokens_.Expect(")");
}

// A "case" is conditions and results in turn, and then the ELSE. A "switch" starts with what its WHENs are compared to.
absl::Status QueryReader::ReadCase(Expression& call) {
  if (!tokens_.Peek().Is("WHEN")) {
    call.function = "switch";
    RETURN_IF_ERROR(ReadExpression(call.arguments.emplace_back()));
  }
  do {
    RETURN_IF_ERROR(tokens_.Expect("WHEN"));
    RETURN_IF_ERROR(ReadExpression(call.arguments.emplace_back()));
    RETURN_IF_ERROR(tokens_.Expect("THEN"));
    RETURN_IF_ERROR(ReadExpression(call.arguments.emplace_back()));
  } while (tokens_.Peek().Is("WHEN"));
  Expression& otherwise = call.arguments.emplace_back();
  if (tokens_.Accept("ELSE")) {
    RETURN_IF_ERROR(ReadExpression(otherwise));
  } else {
    otherwise.constant = Value::Null();
  }
  return tokens_.Expect("END");
}

absl::Status QueryReader::ReadLoosely(Expression& call) {
  call.kind = Expression::Kind::kLoose;
  for (int open = 1; open > 0;) {
    const Token next = tokens_.Peek();
    if (tokens_.AtEnd() || next.kind == Token::Kind::kUnclosed) return tokens_.Mismatch("')'");
    if (next.Is("SELECT")) {
      RETURN_IF_ERROR(ReadQuery(AddSubquery(next, call)));
    } else if (next.Is("(") && AtQuery()) {
      RETURN_IF_ERROR(ReadBracketedQuery(AddSubquery(next, call)));
    } else if (tokens_.Accept("OVER")) {
      call.is_window = true;
      call.window_keys.clear();
    } else if (AtName()) {
      Expression& name = call.arguments.emplace_back(Expression{.kind = Expression::Kind::kName, .first = next});
      do {
        RETURN_IF_ERROR(ReadName(name.names.emplace_back()));
      } while (tokens_.Accept(".") && AtName());
    } else {
      open += BracketsOpenedBy(next);
      tokens_.Take();
    }
  }
  return absl::OkStatus();
}

}  // namespace gluepot::sql
