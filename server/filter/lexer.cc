#include "server/filter/lexer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/filter/text.h"

namespace gluepot::filter {
namespace {

constexpr absl::string_view kTwoCharacterSymbols[] = {"<=", ">=", "<>", "!=", "==", "&&", "||"};

constexpr absl::string_view kReservedWords[] = {
    "all",       "and",    "any",    "as",       "asc",    "begin", "between", "by",    "case",
    "create",    "delete", "desc",   "distinct", "do",     "drop",  "else",    "end",   "escape",
    "exists",    "from",   "full",   "group",    "having", "in",    "index",   "inner", "insert",
    "intersect", "into",   "is",     "join",     "key",    "left",  "like",    "limit", "natural",
    "not",       "null",   "offset", "on",       "open",   "or",    "order",   "outer", "primary",
    "replace",   "right",  "select", "set",      "some",   "table", "then",    "top",   "truncate",
    "union",     "update", "using",  "values",   "when",   "where", "with"};

char At(absl::string_view text, size_t offset) { return offset < text.size() ? text[offset] : '\0'; }

// Names may hold any letter, but not the curly quotes, dashes and no-break spaces of text pasted from a document.
bool IsWordCharacter(absl::string_view text, size_t offset) {
  const char c = At(text, offset);
  if (absl::ascii_isascii(c)) return absl::ascii_isalnum(c) || c == '_' || c == '$';
  return !absl::StartsWith(text.substr(offset), "\xe2\x80") && !absl::StartsWith(text.substr(offset), "\u00a0");
}

bool JoinsWords(absl::string_view text, size_t offset) {
  return absl::StrContains("-/:.", At(text, offset)) && IsWordCharacter(text, offset + 1);
}

size_t SkipDigits(absl::string_view text, size_t offset) {
  while (absl::ascii_isdigit(At(text, offset))) ++offset;
  return offset;
}

size_t SkipSign(absl::string_view text, size_t offset) {
  return At(text, offset) == '-' || At(text, offset) == '+' ? offset + 1 : offset;
}

// 0 if `text` does not start with a number.
size_t NumberSize(absl::string_view text) {
  const size_t start = SkipSign(text, 0);
  if (!absl::ascii_isdigit(At(text, At(text, start) == '.' ? start + 1 : start))) return 0;
  size_t end = SkipDigits(text, start);
  if (At(text, end) == '.') end = SkipDigits(text, end + 1);
  if (absl::ascii_tolower(At(text, end)) != 'e') return end;
  const size_t exponent = SkipSign(text, end + 1);
  return absl::ascii_isdigit(At(text, exponent)) ? SkipDigits(text, exponent) : end;
}

// Clients disagree on how to write a quote inside quotes, so both '' and \' are read.
bool IsEscapedQuote(absl::string_view text, size_t offset, char quote) {
  return (text[offset] == quote || text[offset] == '\\') && At(text, offset + 1) == quote;
}

Token ReadQuoted(absl::string_view text, TokenKind kind) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (IsEscapedQuote(text, i, text[0])) {
      ++i;
    } else if (text[i] == text[0]) {
      return {kind, text.substr(0, i + 1)};
    }
  }
  return {TokenKind::kUnclosedQuote, text};
}

// A number that runs on into letters, such as 10L, is a word.
Token ReadWordOrNumber(absl::string_view text, size_t number_size) {
  TokenKind kind = TokenKind::kWord;
  size_t end = number_size;
  for (; IsWordCharacter(text, end) || JoinsWords(text, end); ++end) {
    if (!IsWordCharacter(text, end)) kind = TokenKind::kJoinedWords;
  }
  return {end == number_size ? TokenKind::kNumber : kind, text.substr(0, end)};
}

Token ReadToken(absl::string_view text) {
  if (text.empty()) return {TokenKind::kEnd, text};
  if (text[0] == '\'') return ReadQuoted(text, TokenKind::kString);
  if (text[0] == '"') return ReadQuoted(text, TokenKind::kDoubleQuoted);
  if (text[0] == '`') return ReadQuoted(text, TokenKind::kBackTicked);
  const size_t number_size = NumberSize(text);
  if (number_size > 0 || IsWordCharacter(text, 0)) return ReadWordOrNumber(text, number_size);
  for (const absl::string_view symbol : kTwoCharacterSymbols) {
    if (absl::StartsWith(text, symbol)) return {TokenKind::kSymbol, text.substr(0, 2)};
  }
  return {TokenKind::kSymbol, text.substr(0, NextCodePoint(text, 0))};
}

}  // namespace

bool Token::Is(absl::string_view text) const {
  return source.size() == text.size() && absl::EqualsIgnoreCase(source, text);
}

bool Token::IsReserved() const {
  return std::ranges::any_of(kReservedWords, [this](absl::string_view word) { return Is(word); });
}

std::string Token::Text() const {
  if (kind != TokenKind::kString && kind != TokenKind::kDoubleQuoted && kind != TokenKind::kBackTicked) {
    return std::string(source);
  }
  std::string text;
  for (size_t i = 1; i + 1 < source.size(); ++i) {
    if (IsEscapedQuote(source, i, source[0])) ++i;
    text.push_back(source[i]);
  }
  return text;
}

std::vector<Token> Tokenize(absl::string_view expression) {
  std::vector<Token> tokens;
  do {
    while (!expression.empty() && absl::ascii_isspace(expression[0])) expression.remove_prefix(1);
    tokens.push_back(ReadToken(expression));
    expression.remove_prefix(tokens.back().source.size());
  } while (tokens.back().kind != TokenKind::kEnd);
  return tokens;
}

}  // namespace gluepot::filter
