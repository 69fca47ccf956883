// Reads the words that stand around a query in a statement. It skips none outside brackets, since what follows a
// missing `;` would go unseen.

#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "server/sql/query/reader.h"

namespace gluepot::sql {
namespace {

constexpr absl::string_view kHintOfEnd = "End each statement with a semicolon.";

// Its name may have any catalog, since it is not read.
absl::Status PassOverTarget(Tokens& tokens) {
  do {
    const Token::Kind kind = tokens.Peek().kind;
    if (kind != Token::Kind::kWord && kind != Token::Kind::kDoubleQuoted) return tokens.Mismatch("a name");
    tokens.Take();
  } while (tokens.Accept("."));
  return absl::OkStatus();
}

absl::Status PassOverText(Tokens& tokens) {
  if (tokens.Peek().kind != Token::Kind::kSingleQuoted && !tokens.Peek().Is("?")) return tokens.Mismatch("<string>");
  tokens.Take();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Query>> QueryReader::ReadAll() {
  if (tokens_.Accept("EXPLAIN")) {
    tokens_.Accept("ANALYZE");
    RETURN_IF_ERROR(PassOverBracketAfter("( FORMAT"));
    RETURN_IF_ERROR(PassOverBracketAfter("( TYPE"));
  }
  std::shared_ptr<const Query> query;
  RETURN_IF_ERROR(ReadStatement(query));
  const bool has_ended = tokens_.Accept(";");
  if (tokens_.AtEnd()) return query;
  if (has_ended) return tokens_.Mismatch("<EOF>", "Give one query at a time.");
  return tokens_.Mismatch("<EOF>", AtQuery() ? kHintOfEnd : "");
}

absl::Status QueryReader::ReadStatement(std::shared_ptr<const Query>& result) {
  if (tokens_.Peek().Is("MERGE") || tokens_.Peek().Is("UPDATE") || tokens_.Peek().Is("DELETE"))
    return ReadChange(result);
  if (tokens_.Accept("UNLOAD")) return ReadUnload(result);
  if (tokens_.Accept("INSERT INTO")) return ReadInsert(result);
  if (tokens_.Accept("CREATE TABLE") || tokens_.Accept("CREATE VIEW") || tokens_.Accept("CREATE OR REPLACE VIEW"))
    return ReadCreate(result);
  if (AtQuery() || tokens_.Peek().Is("(")) return ReadQuery(result);
  return tokens_.Mismatch("'SELECT', 'WITH'", "Give a query. DDL is for `gluepot sql`.");
}

absl::Status QueryReader::ReadUnload(std::shared_ptr<const Query>& result) {
  RETURN_IF_ERROR(ReadBracketedQuery(result));
  RETURN_IF_ERROR(tokens_.Expect("TO"));
  RETURN_IF_ERROR(PassOverText(tokens_));
  return PassOverBracketAfter("WITH (");
}

absl::Status QueryReader::ReadInsert(std::shared_ptr<const Query>& result) {
  RETURN_IF_ERROR(PassOverTarget(tokens_));
  if (!AtQuery() && !Tokens(tokens_).Accept("( (")) RETURN_IF_ERROR(PassOverBracketAfter("("));
  return ReadQuery(result);
}

absl::Status QueryReader::ReadCreate(std::shared_ptr<const Query>& result) {
  tokens_.Accept("IF NOT EXISTS");
  RETURN_IF_ERROR(PassOverTarget(tokens_));
  RETURN_IF_ERROR(PassOverBracketAfter("("));
  if (tokens_.Accept("COMMENT")) RETURN_IF_ERROR(PassOverText(tokens_));
  RETURN_IF_ERROR(PassOverBracketAfter("WITH ("));
  if (!tokens_.Accept("AS")) {
    return tokens_.Mismatch("'AS'", absl::StrCat("Give a query. DDL is for `gluepot sql`. ", kHintOfEnd));
  }
  RETURN_IF_ERROR(ReadQuery(result));
  if (!tokens_.Accept("WITH DATA")) tokens_.Accept("WITH NO DATA");
  return absl::OkStatus();
}

absl::Status QueryReader::PassOverBracketAfter(absl::string_view opening) {
  Expression unused;
  return tokens_.Accept(opening) ? ReadLoosely(unused) : absl::OkStatus();
}

}  // namespace gluepot::sql
