#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "server/sql/query/reader.h"

namespace gluepot::sql {
namespace {

constexpr std::array<absl::string_view, 12> kAfterOperand = {"AND", "AS",        "BETWEEN", "EXCEPT", "FROM",  "HAVING",
                                                             "IN",  "INTERSECT", "IS",      "LIKE",   "ORDER", "UNION"};

std::optional<Relation::Join> AcceptJoin(Tokens& tokens) {
  using enum Relation::Join;
  if (tokens.Accept("JOIN") || tokens.Accept("INNER JOIN")) return kInner;
  for (const auto& [word, join] : {std::pair("LEFT", kLeft), std::pair("RIGHT", kRight), std::pair("FULL", kFull)}) {
    if (tokens.Accept(absl::StrCat(word, " JOIN")) || tokens.Accept(absl::StrCat(word, " OUTER JOIN"))) return join;
  }
  return std::nullopt;
}

bool IsNameLike(const Token& token) {
  return token.kind == Token::Kind::kWord || token.kind == Token::Kind::kDoubleQuoted;
}

bool StartsQuery(Tokens ahead) {
  if (ahead.Accept("TABLE")) return IsNameLike(ahead.Peek());
  return ahead.Peek().Is("SELECT") || ahead.Peek().Is("WITH") || ahead.Peek().Is("VALUES");
}

// These words are not reserved, so only what follows tells their clause from an alias.
bool StartsClause(Tokens ahead) {
  if (ahead.Accept("LIMIT ALL") || ahead.Accept("FETCH FIRST") || ahead.Accept("FETCH NEXT")) return true;
  if (ahead.Accept("TABLESAMPLE BERNOULLI") || ahead.Accept("TABLESAMPLE SYSTEM")) return true;
  if (ahead.Accept("LIMIT") || ahead.Accept("OFFSET")) {
    return ahead.Peek().kind == Token::Kind::kNumber || ahead.Peek().Is("?");
  }
  if (ahead.Accept("WINDOW")) return IsNameLike(ahead.Take()) && ahead.Accept("AS (");
  return ahead.Accept("MATCH_RECOGNIZE (");
}

}  // namespace

absl::Status QueryReader::Nest(absl::FunctionRef<absl::Status()> read) {
  if (depth_ == kMaxNesting)
    return tokens_.ErrorAt(tokens_.Peek(), absl::StrCat("the query nests over ", kMaxNesting, " deep"));
  ++depth_;
  absl::Status status = read();
  --depth_;
  return status;
}

// Also behind one bracket. Behind more, the inner ones are read as an expression or a relation first.
bool QueryReader::AtQuery() const {
  Tokens ahead = tokens_;
  ahead.Accept("(");
  return StartsQuery(ahead);
}

// The ALL that is the opposite of DISTINCT, and not a column of that name.
bool QueryReader::AcceptAll() {
  Tokens after = tokens_;
  if (!after.Accept("ALL") || after.AtEnd() || StartsClause(after)) return false;
  const Token next = after.Peek();
  const bool starts_operand = next.kind == Token::Kind::kSymbol
                                  ? absl::StrContains("(*+-?", next.text)
                                  : std::ranges::none_of(kAfterOperand, [&](auto word) { return next.Is(word); });
  if (!starts_operand) return false;
  tokens_ = after;
  return true;
}

absl::Status QueryReader::ReadBracketedQuery(std::shared_ptr<const Query>& result) {
  RETURN_IF_ERROR(tokens_.Expect("("));
  RETURN_IF_ERROR(ReadQuery(result));
  return tokens_.Expect(")");
}

absl::Status QueryReader::ReadQuery(std::shared_ptr<const Query>& result) {
  const auto query = std::make_shared<Query>();
  result = query;
  return Nest([&]() -> absl::Status {
    if (tokens_.Accept("WITH")) RETURN_IF_ERROR(ReadWith(*query));
    RETURN_IF_ERROR(ReadBranch(query->branches.emplace_back()));
    return ReadEnding(*query);
  });
}

absl::Status QueryReader::ReadWith(Query& query) {
  query.is_recursive = tokens_.Accept("RECURSIVE");
  do {
    Relation& named = query.named.emplace_back(Relation{.kind = Relation::Kind::kQuery, .first = tokens_.Peek()});
    RETURN_IF_ERROR(ReadName(named.alias));
    if (tokens_.Peek().Is("(")) RETURN_IF_ERROR(ReadNames(named.column_aliases));
    RETURN_IF_ERROR(tokens_.Expect("AS"));
    RETURN_IF_ERROR(ReadBracketedQuery(named.query));
  } while (tokens_.Accept(","));
  return absl::OkStatus();
}

// All that may follow the first branch.
absl::Status QueryReader::ReadEnding(Query& query) {
  while (tokens_.Peek().Is("UNION") || tokens_.Peek().Is("INTERSECT") || tokens_.Peek().Is("EXCEPT")) {
    if (!tokens_.Accept("UNION ALL")) {
      query.compares_rows = true;
      tokens_.Take();
      if (!tokens_.Accept("ALL")) tokens_.Accept("DISTINCT");
    }
    RETURN_IF_ERROR(ReadBranch(query.branches.emplace_back()));
  }
  for (bool more = tokens_.Accept("ORDER BY"); more; more = tokens_.Accept(",")) {
    RETURN_IF_ERROR(ReadExpression(query.order.emplace_back()));
    if (!tokens_.Accept("ASC")) tokens_.Accept("DESC");
    if (!tokens_.Accept("NULLS FIRST")) tokens_.Accept("NULLS LAST");
  }
  while (tokens_.Accept("OFFSET") || tokens_.Accept("LIMIT") || tokens_.Accept("FETCH FIRST") ||
         tokens_.Accept("FETCH NEXT")) {
    query.is_limited = true;
    if (tokens_.Peek().kind == Token::Kind::kNumber) tokens_.Take();
    for (const char* words : {"?", "ALL", "ROW", "ROWS", "ONLY", "WITH TIES"}) tokens_.Accept(words);
  }
  return absl::OkStatus();
}

absl::Status QueryReader::ReadBranch(Select& select) {
  if (tokens_.Peek().Is("(")) return ReadBracketedQuery(select.nested);
  if (const bool is_table = tokens_.Accept("TABLE"); is_table || tokens_.Accept("VALUES")) {
    select.items.push_back({{.kind = Expression::Kind::kStar}});
    Relation& source = select.from.members.emplace_back(Relation{.kind = Relation::Kind::kComputed});
    source.is_values = !is_table;
    return is_table ? ReadTable(source) : ReadExpressions(source.inputs);
  }
  RETURN_IF_ERROR(tokens_.Expect("SELECT"));
  select.is_distinct = !AcceptAll() && tokens_.Accept("DISTINCT");
  do {
    RETURN_IF_ERROR(ReadItem(select.items.emplace_back()));
  } while (tokens_.Accept(","));
  for (bool more = tokens_.Accept("FROM"); more; more = tokens_.Accept(",")) {
    RETURN_IF_ERROR(ReadJoins(select.from.members.emplace_back()));
  }
  if (tokens_.Accept("WHERE")) RETURN_IF_ERROR(ReadExpression(select.where.emplace()));
  if (tokens_.Accept("GROUP BY")) RETURN_IF_ERROR(ReadGrouping(select));
  if (tokens_.Accept("HAVING")) RETURN_IF_ERROR(ReadExpression(select.having.emplace()));
  for (bool more = tokens_.Accept("WINDOW"); more; more = tokens_.Accept(",")) {
    tokens_.Take();
    RETURN_IF_ERROR(tokens_.Expect("AS ("));
    RETURN_IF_ERROR(ReadLoosely(select.windows.emplace_back()));
  }
  return absl::OkStatus();
}

absl::Status QueryReader::ReadItem(Select::Item& item) {
  RETURN_IF_ERROR(ReadExpression(item.expression));
  RETURN_IF_ERROR(ReadAlias(item.alias));
  if (item.alias.empty() && item.expression.kind == Expression::Kind::kName) item.alias = item.expression.names.back();
  return absl::OkStatus();
}

absl::Status QueryReader::ReadGrouping(Select& select) {
  if (!AcceptAll()) tokens_.Accept("DISTINCT");
  do {
    const bool is_set = tokens_.Accept("GROUPING SETS (") || tokens_.Accept("ROLLUP (") || tokens_.Accept("CUBE (");
    select.has_grouping_sets |= is_set;
    Expression& key = select.group_keys.emplace_back();
    RETURN_IF_ERROR(is_set ? ReadLoosely(key) : ReadExpression(key));
  } while (tokens_.Accept(","));
  return absl::OkStatus();
}

absl::Status QueryReader::ReadJoins(Relation& group) {
  RETURN_IF_ERROR(ReadRelation(group.members.emplace_back()));
  for (;;) {
    if (tokens_.Accept("CROSS JOIN")) {
      RETURN_IF_ERROR(ReadRelation(group.members.emplace_back()));
    } else if (const std::optional<Relation::Join> join = AcceptJoin(tokens_)) {
      RETURN_IF_ERROR(ReadJoined(group.members.emplace_back(Relation{.join = *join})));
    } else {
      return absl::OkStatus();
    }
  }
}

// All up to a join's own ON or USING is its right side, as b JOIN c ON x is in a JOIN b JOIN c ON x ON y.
absl::Status QueryReader::ReadJoined(Relation& member) {
  RETURN_IF_ERROR(Nest([&] { return ReadJoins(member); }));
  if (tokens_.Accept("ON")) return ReadExpression(member.on.emplace());
  if (tokens_.Accept("USING")) return ReadNames(member.shared_columns);
  return tokens_.Mismatch("'ON', 'USING'");
}

absl::Status QueryReader::ReadRelation(Relation& relation) {
  relation.first = tokens_.Peek();
  if (tokens_.Accept("UNNEST (") || tokens_.Accept("TABLE (")) {
    relation.kind = Relation::Kind::kComputed;
    RETURN_IF_ERROR(ReadLoosely(relation.inputs.emplace_back()));
    tokens_.Accept("WITH ORDINALITY");
  } else if (Tokens(tokens_).Accept("LATERAL (") || (tokens_.Peek().Is("(") && AtQuery())) {
    tokens_.Accept("LATERAL");
    relation.kind = Relation::Kind::kQuery;
    RETURN_IF_ERROR(ReadBracketedQuery(relation.query));
  } else if (tokens_.Accept("(")) {
    RETURN_IF_ERROR(Nest([&] { return ReadJoins(relation); }));
    if (!tokens_.Peek().Is(")") && relation.members.size() == 1 && relation.members[0].query != nullptr) {
      // It was the first branch of a query, as in ((SELECT ...) UNION ...).
      const auto query = std::make_shared<Query>(Query{.branches = {{.nested = relation.members[0].query}}});
      relation = {.kind = Relation::Kind::kQuery, .first = relation.first, .query = query};
      RETURN_IF_ERROR(Nest([&] { return ReadEnding(*query); }));
    }
    RETURN_IF_ERROR(tokens_.Expect(")"));
  } else {
    RETURN_IF_ERROR(ReadTable(relation));
  }
  RETURN_IF_ERROR(ReadAlias(relation.alias));
  if (!relation.alias.empty() && tokens_.Peek().Is("(")) RETURN_IF_ERROR(ReadNames(relation.column_aliases));
  if (tokens_.Peek().Is("MATCH_RECOGNIZE"))
    return tokens_.ErrorAt(tokens_.Peek(), "gluepot does not read MATCH_RECOGNIZE");
  relation.is_sampled = tokens_.Accept("TABLESAMPLE BERNOULLI (") || tokens_.Accept("TABLESAMPLE SYSTEM (");
  return relation.is_sampled ? ReadLoosely(relation.inputs.emplace_back()) : absl::OkStatus();
}

absl::Status QueryReader::ReadTable(Relation& relation) {
  relation.kind = Relation::Kind::kTable;
  relation.first = tokens_.Peek();
  std::vector<std::string> parts;
  do {
    RETURN_IF_ERROR(ReadName(parts.emplace_back()));
  } while (parts.size() < 3 && tokens_.Accept("."));
  if (parts.size() == 3 && parts[0] != kDataCatalog) {
    return tokens_.ErrorAt(relation.first, "the only catalog here is AwsDataCatalog");
  }
  relation.name = {parts.size() > 1 ? parts[parts.size() - 2] : "", parts.back()};
  relation.is_as_of_time = tokens_.Accept("FOR TIMESTAMP AS OF");
  if (!relation.is_as_of_time && !tokens_.Accept("FOR VERSION AS OF")) return absl::OkStatus();
  return ReadArithmetic(0, relation.as_of.emplace());
}

absl::Status QueryReader::ReadAlias(std::string& alias) {
  if (Tokens(tokens_).Accept("DELETE FROM")) return absl::OkStatus();  // A statement, after a missing `;`.
  return tokens_.Accept("AS") || (AtName() && !StartsClause(tokens_)) ? ReadName(alias) : absl::OkStatus();
}

absl::Status QueryReader::ReadNames(std::vector<std::string>& names) {
  RETURN_IF_ERROR(tokens_.Expect("("));
  do {
    RETURN_IF_ERROR(ReadName(names.emplace_back()));
  } while (tokens_.Accept(","));
  return tokens_.Expect(")");
}

}  // namespace gluepot::sql
