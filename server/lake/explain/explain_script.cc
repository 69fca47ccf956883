#include "server/lake/explain/explain_script.h"

#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/fold_name.h"
#include "server/catalog/errors.h"
#include "server/catalog/table_view.h"
#include "server/lake/explain/explain_sql.h"
#include "server/lake/explain/query_text.h"
#include "server/lake/explain/script_prepared.h"
#include "server/lake/explain/script_tables.h"
#include "server/sql/ddl/parser.h"
#include "server/sql/engine/constants.h"
#include "server/sql/engine/statement_kinds.h"
#include "server/sql/engine/statement_reader.h"
#include "server/sql/engine/writes.h"

namespace gluepot::lake {
namespace {

constexpr size_t kMaxExplainedStatements = 10'000;
constexpr size_t kMaxExplainedQueryBytes = 262'144;

struct CreatedByQuery {
  sql::QualifiedName name;
  bool if_not_exists = false;
  bool is_partitioned = false;
};

// Reads a CREATE TABLE AS up to its query.
CreatedByQuery TableCreatedBy(absl::string_view statement) {
  sql::Tokens tokens(statement, sql::Dialect::kTrino);
  tokens.Accept("CREATE TABLE");
  CreatedByQuery created{.if_not_exists = tokens.Accept("IF NOT EXISTS")};
  do {
    created.name = {created.name.table, FoldName(tokens.Unquote(tokens.Take()))};
  } while (tokens.Accept("."));
  while (!tokens.AtEnd() && !tokens.Accept("AS")) {
    const std::string word = FoldName(tokens.Unquote(tokens.Take()));
    created.is_partitioned |= (word == "partitioned_by" || word == "partitioning") && !tokens.Accept("= ARRAY [ ]");
  }
  return created;
}

// The dialect decides where quoted text ends, and so which `;` ends the statement.
sql::Dialect DialectOfStatement(sql::Tokens ahead) {
  if (sql::KindOfStatement(ahead.Peek()) != nullptr) return sql::Dialect::kTrino;
  if (ahead.Accept("CREATE VIEW") || ahead.Accept("CREATE OR REPLACE VIEW")) return sql::Dialect::kTrino;
  if (!ahead.Accept("CREATE TABLE")) return sql::Dialect::kHive;
  while (!ahead.AtEnd() && !ahead.Peek().Is("(") && !ahead.Peek().Is(";")) {
    if (ahead.Accept("WITH") || ahead.Accept("AS")) return sql::Dialect::kTrino;
    ahead.Take();
  }
  return sql::Dialect::kIcebergTable;
}

// Unlike sql::ParseScript, it goes on after a statement that cannot be parsed.
absl::StatusOr<std::vector<absl::string_view>> StatementTextsOf(absl::string_view script) {
  std::vector<absl::string_view> texts;
  for (sql::Tokens tokens(script, sql::Dialect::kHive); !tokens.AtEnd();) {
    if (tokens.Accept(";")) continue;
    if (texts.size() == kMaxExplainedStatements) {
      return GlueError(kInvalidInput, absl::StrCat("The script has over ", kMaxExplainedStatements, " statements."));
    }
    const sql::Token first = tokens.Peek();
    tokens.SwitchTo(DialectOfStatement(tokens));
    while (!tokens.AtEnd() && !tokens.Peek().Is(";")) tokens.Take();
    texts.push_back(tokens.Since(first));
    tokens.SwitchTo(sql::Dialect::kHive);
  }
  return texts;
}

// The error's message, with its line and column counted in the script.
std::string MessageInScript(const absl::Status& error, const sql::Place& start) {
  auto [place, message] = sql::PlacedErrorOf(error);
  if (message == error.message()) return std::string(error.message());
  if (place.line == 1) place.column += start.column - 1;
  return absl::StrCat("line ", place.line + start.line - 1, ":", place.column, ": ", message);
}

// Reads an OPTIMIZE or a VACUUM to its end, where a query would hide if the `;` between them is missing.
absl::Status CheckMaintenance(absl::string_view text) {
  ASSIGN_OR_RETURN(const sql::EngineStatement statement, sql::ReadEngineStatement(text, {}));
  ASSIGN_OR_RETURN(const sql::Write write, sql::ReadWrite(statement));
  if (write.body.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const sql::TokenList condition, sql::TokenList::Read(statement.text, write.body));
  bool is_plain = sql::KindOfExpression(condition, {0, condition.size()}) != sql::ExpressionKind::kNone;
  for (size_t i = 0; i < condition.size(); ++i) is_plain &= !condition[i].Is("SELECT") && !condition[i].Is("TABLE");
  if (is_plain) return absl::OkStatus();
  return sql::ErrorAtPlace(condition.PlaceOf(0), "the WHERE of an OPTIMIZE takes one condition, with no query in it",
                           "End each statement with a semicolon.");
}

// The error's place would be one in the prepared text, with its values put in.
absl::Status InPrepared(const std::string& name, const absl::Status& error) {
  if (error.ok()) return error;
  return GlueError(kInvalidInput,
                   absl::StrCat("In the prepared statement ", name, ": ", sql::PlacedErrorOf(error).message),
                   Hint(error));
}

class ScriptExplainer {
 public:
  ScriptExplainer(const catalog::Call& call, const v1::ExplainScriptRequest& request, const Lake& lake,
                  absl::Span<const absl::string_view> texts)
      : call_(call),
        request_(request),
        lake_(lake),
        database_(FoldName(request.has_database_name() ? request.database_name() : sql::kDefaultDatabase)),
        texts_(texts),
        prepared_(texts) {}

  absl::Status Explain(size_t index, v1::ExplainedStatement& result) {
    const absl::string_view text = texts_[index];
    if (!sql::IsPreparedCommand(text)) return ExplainStatement(text, result);
    const absl::StatusOr<sql::PreparedCommand> command = sql::ReadPreparedCommand(text, {});
    if (!command.ok()) return BlameTemplate(text, command.status());
    if (command->verb == sql::PreparedCommand::Verb::kExecute) {
      ASSIGN_OR_RETURN(const std::string query, prepared_.QueryOf(index, *command));
      return InPrepared(command->name, ExplainStatement(query, result));
    }
    const bool prepares = command->verb == sql::PreparedCommand::Verb::kPrepare;
    if (prepares && !prepared_.IsExecuted(index))
      return InPrepared(command->name, ExplainQuery(command->statement, result));
    result.set_passed_over(prepares ? "Its query is explained at each EXECUTE." : "DEALLOCATE is not a query.");
    return absl::OkStatus();
  }

 private:
  using Kind = ScriptTables::Change::Kind;

  absl::Status ExplainStatement(absl::string_view text, v1::ExplainedStatement& result) {
    const absl::StatusOr<sql::Statement> statement = sql::ParseStatement(text);
    if (!statement.ok()) return BlameTemplate(text, statement.status());
    const absl::string_view subtype = statement->subtype;
    const bool is_maintenance = subtype == "OPTIMIZE" || subtype == "VACUUM";
    if (const absl::Status read = is_maintenance ? CheckMaintenance(text) : absl::OkStatus(); !read.ok())
      return BlameTemplate(text, read);
    const bool is_query = std::holds_alternative<sql::NotRun>(statement->action) && !is_maintenance;
    absl::Status status;
    if (is_query || std::holds_alternative<sql::CreateView>(statement->action)) {
      status = ExplainQuery(text, result);
    } else {
      result.set_passed_over(absl::StrCat(absl::StrReplaceAll(subtype, {{"_", " "}}), " is not a query."));
    }
    Remember(*statement, text, result.place());
    return status;
  }

  absl::Status ExplainQuery(absl::string_view text, v1::ExplainedStatement& result) {
    if (text.size() > kMaxExplainedQueryBytes) {
      return GlueError(kInvalidInput, absl::StrCat("The query is over ", kMaxExplainedQueryBytes, " bytes long."));
    }
    v1::ExplainSqlRequest query;
    query.set_query(std::string(text));
    query.set_database_name(database_);
    if (request_.has_now()) query.set_now(request_.now());
    query.set_list_files(request_.list_files());
    if (CountPlaceholders(text) > 0) *query.mutable_parameters() = request_.parameters();
    ASSIGN_OR_RETURN(v1::ExplainSqlResponse explanation, ExplainSqlAfter(tables_, call_, query, lake_));
    *result.mutable_explanation() = std::move(explanation);
    return absl::OkStatus();
  }

  sql::QualifiedName InFull(const sql::QualifiedName& name) const {
    return {name.database.empty() ? database_ : name.database, name.table};
  }

  void RememberTable(const sql::QualifiedName& name, bool if_not_exists, bool is_partitioned,
                     const std::string& place) {
    if (if_not_exists && (tables_.Has(name) ? tables_.Shape(name).ok()
                                            : catalog::TableView::Read(call_, {name.database, name.table}).ok())) {
      return;
    }
    tables_.Set(name, {.kind = is_partitioned ? Kind::kMayBePartitioned : Kind::kUnpartitioned, .place = place});
  }

  void Remember(const sql::Statement& statement, absl::string_view text, const std::string& place) {
    if (!statement.catalog.empty() && statement.catalog != sql::kDataCatalog) return;
    const sql::QualifiedName target = InFull(statement.target);
    if (const auto* view = std::get_if<sql::CreateView>(&statement.action)) {
      tables_.Set(target, {.kind = Kind::kView, .place = place, .view = sql::ViewText{view->query, database_}});
    } else if (const auto* table = std::get_if<sql::CreateTable>(&statement.action)) {
      // A table without columns takes them, and its partitions, from its files.
      const bool may_be_partitioned = !table->input.partition_keys().empty() || !table->transforms.empty() ||
                                      table->input.storage_descriptor().columns().empty();
      RememberTable(target, table->if_not_exists, may_be_partitioned, place);
    } else if (absl::string_view(statement.subtype) == sql::kCreateTableAsKind.subtype) {
      const CreatedByQuery created = TableCreatedBy(text);
      RememberTable(InFull(created.name), created.if_not_exists, created.is_partitioned, place);
    } else if (const auto* rename = std::get_if<sql::RenameTable>(&statement.action)) {
      tables_.Set(target, {.place = place});
      RememberTable(InFull(rename->to), /*if_not_exists=*/false, /*is_partitioned=*/true, place);
    } else if (std::holds_alternative<sql::DropTable>(statement.action)) {
      tables_.Set(target, {.place = place});
    }
  }

  const catalog::Call& call_;
  const v1::ExplainScriptRequest& request_;
  const Lake& lake_;
  const std::string database_;
  const absl::Span<const absl::string_view> texts_;
  const ScriptPrepared prepared_;
  ScriptTables tables_;
};

}  // namespace

absl::StatusOr<v1::ExplainScriptResponse> ExplainScript(const catalog::Call& call, v1::ExplainScriptRequest& request,
                                                        const Lake& lake) {
  const v1::SqlScript& script = request.script();
  ASSIGN_OR_RETURN(const std::vector<absl::string_view> texts, StatementTextsOf(script.text()));
  ScriptExplainer explainer(call, request, lake, texts);
  sql::PlaceFinder places(script.text());
  v1::ExplainScriptResponse response;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (call.caller_gone()) return catalog::CallerGone();
    const sql::Place place = places.Of(texts[i]);
    v1::ExplainedStatement& result = *response.add_statements();
    result.set_place(absl::StrCat(script.name(), script.has_name() ? ":" : "", place.line, ":", place.column));
    const absl::Status status = explainer.Explain(i, result);
    if (status.ok()) continue;
    result.set_error(MessageInScript(status, place));
    if (const std::string hint(Hint(status)); !hint.empty()) result.set_hint(hint);
  }
  return response;
}

}  // namespace gluepot::lake
