// A tolerant reader of Trino's queries. What it does not know within a call's brackets, it passes over.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/sql/query/syntax.h"

namespace gluepot::sql {

// Each rule fills in a node that its caller owns, which keeps the frames of the recursion small.
class QueryReader {
 public:
  // `text` is UTF-8, and must outlive the result.
  explicit QueryReader(absl::string_view text) : tokens_(text, Dialect::kTrino) {}

  // One query, perhaps within an INSERT, CREATE TABLE AS, UNLOAD or EXPLAIN. A MERGE, UPDATE or DELETE gives
  // the query that finds its rows.
  absl::StatusOr<std::shared_ptr<const Query>> ReadAll();

  const Tokens& tokens() const { return tokens_; }

 private:
  // statement_frame_reader.cc
  absl::Status ReadStatement(std::shared_ptr<const Query>& result);
  // These three find their keywords taken.
  absl::Status ReadUnload(std::shared_ptr<const Query>& result);
  absl::Status ReadInsert(std::shared_ptr<const Query>& result);
  absl::Status ReadCreate(std::shared_ptr<const Query>& result);
  // If `opening` comes next, which opens one bracket, takes all up to the end of that bracket.
  absl::Status PassOverBracketAfter(absl::string_view opening);

  // query_reader.cc
  bool AtQuery() const;
  bool AcceptAll();
  absl::Status ReadQuery(std::shared_ptr<const Query>& result);
  absl::Status ReadBracketedQuery(std::shared_ptr<const Query>& result);
  absl::Status ReadWith(Query& query);
  absl::Status ReadEnding(Query& query);
  absl::Status ReadBranch(Select& select);
  absl::Status ReadItem(Select::Item& item);
  absl::Status ReadGrouping(Select& select);
  absl::Status ReadJoins(Relation& group);
  absl::Status ReadJoined(Relation& member);
  absl::Status ReadRelation(Relation& relation);
  absl::Status ReadTable(Relation& relation);
  absl::Status ReadAlias(std::string& alias);
  absl::Status ReadNames(std::vector<std::string>& names);

  // change_reader.cc
  absl::Status ReadChange(std::shared_ptr<const Query>& result);
  absl::Status ReadAssignments(Select& select);
  absl::Status ReadMerge(Select& select);
  absl::Status ReadMergeCase(const Relation& target, Select& select);

  // expression_reader.cc
  absl::Status ReadExpression(Expression& result);
  absl::Status ReadExpressions(std::vector<Expression>& list);
  absl::Status ReadLogic(absl::string_view word, Expression& result);
  absl::Status ReadNegation(Expression& result);
  absl::Status ReadPredicate(Expression& result);
  // These four find their left operand in `result`, and their keywords taken.
  absl::Status ReadIs(Expression& result);
  absl::Status ReadIn(Expression& result);
  absl::Status ReadBetween(Expression& result);
  absl::Status ReadLike(Expression& result);
  // Adds an argument, which ends before the next comparison, AND or OR.
  absl::Status ReadOperand(Expression& call);
  absl::Status ReadArithmetic(size_t level, Expression& result);
  absl::Status ReadSigned(Expression& result);
  // Sets the text and the height of an expression that is whole.
  absl::Status Finish(Expression& expression) const;

  // operand_reader.cc
  bool AtName() const;
  absl::Status ReadName(std::string& name);
  absl::Status ReadPrimary(Expression& result);
  absl::Status ReadBracketed(Expression& result, bool is_list = false);
  absl::Status ReadWord(Expression& result);
  absl::Status ReadNameOrCall(Expression& result);
  absl::Status ReadTypedLiteral(Expression& call);
  absl::Status ReadInterval(Expression& call);
  absl::Status ReadCall(Expression& call);
  absl::Status ReadWindow(Expression& call);
  absl::Status ReadCast(Expression& call);
  absl::Status ReadCase(Expression& call);
  // Up to the bracket that closes the one before it. The names and subqueries on the way become `call`'s arguments.
  absl::Status ReadLoosely(Expression& call);

  absl::Status Nest(absl::FunctionRef<absl::Status()> read);

  Tokens tokens_;
  int depth_ = 0;
};

}  // namespace gluepot::sql
