#include "server/athena/scripted/scripted_answer.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/athena/ddl/failures.h"
#include "server/athena/engine/write_steps.h"
#include "server/athena/gateway/grant_checks.h"
#include "server/athena/governed_tables.h"
#include "server/athena/results/result_files.h"
#include "server/athena/scripted/scripted_values.h"
#include "server/files/location.h"
#include "server/formats/hive_classes.h"
#include "server/sql/ddl/trino_types.h"
#include "server/sql/engine/statement_reader.h"
#include "server/sql/engine/writes_layout.h"

namespace gluepot::athena {
namespace {

constexpr absl::string_view kReadWithoutCtas = " With awswrangler, pass ctas_approach=False.";

bool StartsWithNames(const ScriptedResult& result) {
  return result.has_client_request_token() && !result.rows().empty() &&
         std::ranges::equal(result.rows(0).values(), result.columns(), {}, &v1::QueryValue::text,
                            &v1::QueryColumn::name);
}

int FirstRowOfValues(const ScriptedResult& result) { return StartsWithNames(result) ? 1 : 0; }

absl::Status SendScriptedRows(const ScriptedResult& result, RowSink& rows) {
  std::vector<ResultColumn> columns;
  for (const v1::QueryColumn& column : result.columns()) columns.push_back({column.name(), column.type()});
  RETURN_IF_ERROR(rows.Begin(columns));
  std::vector<Cell> cells;
  for (int row = FirstRowOfValues(result); row < result.rows_size(); ++row) {
    cells.clear();
    for (const v1::QueryValue& value : result.rows(row).values())
      cells.push_back(value.has_text() ? Cell(value.text()) : std::nullopt);
    RETURN_IF_ERROR(rows.Add(cells));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateTableRequest> ScriptedTableOf(const ScriptedResult& result, const Target& target,
                                                       const std::string& folder) {
  v1::CreateTableRequest request;
  request.set_database_name(target.database);
  v1::TableInput& table = *request.mutable_table_input();
  table.set_name(target.table);
  table.set_table_type("EXTERNAL_TABLE");
  (*table.mutable_parameters())["EXTERNAL"] = "TRUE";
  v1::StorageDescriptor& descriptor = *table.mutable_storage_descriptor();
  descriptor.set_location(folder);
  descriptor.set_input_format(formats::kParquetClasses.input_format);
  descriptor.set_output_format(formats::kParquetClasses.output_format);
  descriptor.mutable_serde_info()->set_serialization_library(formats::kParquetClasses.serde);
  std::set<std::string> names;
  for (const v1::QueryColumn& given : result.columns()) {
    v1::Column& column = *descriptor.add_columns();
    column.set_name(absl::AsciiStrToLower(given.name()));
    if (!names.insert(column.name()).second) {
      return QueryFailure("DUPLICATE_COLUMN_NAME",
                          absl::StrCat("Column name '", column.name(), "' specified more than once"), kOtherUserError);
    }
    ASSIGN_OR_RETURN(const types::ColumnType type, sql::HiveTypeOfTrinos(given.type()));
    column.set_type(types::Spell(type));
  }
  return request;
}

absl::Status CheckFolderIsUnused(const files::ObjectStore& store, const std::string& folder) {
  bool has_files = false;
  RETURN_IF_ERROR(store.Walk(folder, "", [&](const files::Object& object) {
    has_files = !object.IsFolder();
    return !has_files;
  }));
  if (!has_files) return absl::OkStatus();
  return QueryFailure("HIVE_PATH_ALREADY_EXISTS", "Target directory already exists: " + folder, kWritePathExistsType);
}

absl::StatusOr<std::string> FolderForScriptedRows(const Query& query, const sql::Write& write) {
  const auto layout =
      query.statement.verb == sql::EngineVerb::kUnload ? sql::LayoutOfUnload(write) : sql::LayoutOfTable(write);
  if (!layout.ok()) return AsWriteRefusal(layout.status());
  if (layout->is_iceberg || layout->format != "PARQUET" || !layout->partitioning.empty() || layout->bucket_count > 0) {
    return OurLimit(absl::StrCat(
        "A scripted result is written only as Parquet, with no partitions or buckets, and not to an Iceberg table.",
        kReadWithoutCtas));
  }
  if (layout->location.empty()) return DefaultTableLocation(query);
  if (layout->location.starts_with("s3://")) return files::AsFolder(layout->location);
  return AsWriteRefusal(GlueError(kInvalidInput, "Invalid location: '" + layout->location + "'"));
}

absl::Status WriteScriptedRows(const ScriptedResult& result, const Query& query, const sql::Write& write,
                               const Target& target, const files::ObjectStore* store, QueryOutcome& outcome) {
  const bool creates_table = query.statement.verb == sql::EngineVerb::kCreateTableAs;
  outcome.update_type = creates_table ? "CREATE TABLE" : "UNLOAD";
  outcome.manifest.emplace();
  ASSIGN_OR_RETURN(const std::string folder, FolderForScriptedRows(query, write));
  if (store == nullptr || result.columns().empty()) {
    return OurLimit(absl::StrCat("To write a scripted result, gluepot needs ",
                                 store == nullptr ? "an S3 with the output bucket." : "its columns.",
                                 kReadWithoutCtas));
  }
  if (creates_table) {
    absl::Status found = target.Read().status();
    if (found.ok() && write.if_not_exists) return absl::OkStatus();
    if (found.ok()) {
      return QueryFailure("TABLE_ALREADY_EXISTS",
                          absl::StrCat("Destination table 'awsdatacatalog.", target.ToString(), "' already exists"),
                          kOtherUserError);
    }
    if (!IsMissing(found)) return found;
  }
  ASSIGN_OR_RETURN(const sql::TokenList tokens, sql::TokensOfStatement(query.statement.text));
  const int first_row = tokens.Has(tokens.size() - 3, "WITH NO DATA") ? result.rows_size() : FirstRowOfValues(result);
  ASSIGN_OR_RETURN(const std::string parquet, ScriptedParquet(result, first_row));
  ASSIGN_OR_RETURN(const v1::CreateTableRequest table, ScriptedTableOf(result, target, folder));
  RETURN_IF_ERROR(target.session.check_s3("s3:PutObject", folder));
  RETURN_IF_ERROR(CheckFolderIsUnused(*store, folder));
  outcome.update_count = result.rows_size() - first_row;
  if (outcome.update_count > 0) RETURN_IF_ERROR(store->Put(outcome.manifest->emplace_back(folder + query.id), parquet));
  return creates_table ? AsFailure(target.session.Call<v1::CreateTableResponse>(table).status()) : absl::OkStatus();
}

absl::Status AnswerWrite(const ScriptedResult& result, const Query& query, const Session& session,
                         const files::ObjectStore* store, QueryOutcome& outcome) {
  ASSIGN_OR_RETURN(const sql::Write write, ReadWriteOf(query, session));
  const Target target(session, write.table);
  if (query.statement.verb == sql::EngineVerb::kCreateTableAs || query.statement.verb == sql::EngineVerb::kUnload)
    return WriteScriptedRows(result, query, write, target, store, outcome);
  outcome.update_type = query.statement.subtype;
  outcome.update_count = result.update_count();
  const absl::StatusOr<v1::Table> table = target.Read();
  if (table.ok()) {
    RETURN_IF_ERROR(CheckMayChangeRows(session, query.statement.verb, write.table, lake::NewPartitions::kAssumed));
    return CheckKindOfTable(query.statement.verb, *table);
  }
  if (IsOfResourcePolicy(table.status())) return InsufficientPermissions(table.status());
  if (!IsMissing(table.status()) && !IsOfLakeFormation(table.status())) return table.status();
  return QueryFailure("TABLE_NOT_FOUND", absl::StrCat("Table 'awsdatacatalog.", target.ToString(), "' does not exist"),
                      kWriteNoTableType);
}

// No engine looks at the query's columns, so the plan must show that it uses no hidden one.
absl::Status CheckGrants(const ScriptedResult& result, const Query& query, const QueryReads& reads) {
  RETURN_IF_ERROR(CheckMaySelect(query, reads));
  for (const TableRead& table : reads.tables) {
    if (!table.rights.IsNarrowed()) continue;
    if (!reads.plan) {
      const absl::Status reworded = WithColumnWithheld(reads.why_no_plan, reads);
      return reworded != reads.why_no_plan ? reworded
                                           : NotWhenNarrowed("scripted result of SQL that it cannot plan", table.name);
    }
    for (const v1::Column& column : table.definition.storage_descriptor().columns()) {
      const auto is_it = [&](const v1::QueryColumn& given) {
        return absl::EqualsIgnoreCase(given.name(), column.name());
      };
      if (table.rights.Withholds(column.name()) && std::ranges::any_of(result.columns(), is_it))
        return NotWhenNarrowed("scripted result with a hidden column", table.name);
    }
  }
  return absl::OkStatus();
}

}  // namespace

QueryOutcome AnswerAsScripted(const ScriptedResult& result, const Query& query, const Session& session,
                              const files::ObjectStore* store, RowSink& rows) {
  const QueryReads reads = FindReads(session, query);
  if (absl::Status refusal = CheckGrants(result, query, reads); !refusal.ok()) return {.status = std::move(refusal)};
  QueryOutcome outcome{.engine_query_id = query.id,
                       .bytes_scanned = result.data_scanned_in_bytes(),
                       .is_narrowed = reads.IsNarrowed(),
                       .reuse_basis = reads.reuse_basis};
  if (query.bytes_cutoff && outcome.bytes_scanned > *query.bytes_cutoff) {
    outcome.bytes_scanned = *query.bytes_cutoff;
    outcome.status = absl::CancelledError("Bytes scanned limit was exceeded");
  } else if (result.has_error()) {
    outcome.status = WithErrorType(GlueError(kInvalidInput, result.error()),
                                   result.has_error_type() ? result.error_type() : kOtherUserError);
  } else if (OnlyReads(query.statement.verb)) {
    outcome.status = SendScriptedRows(result, rows);
  } else {
    outcome.status = AnswerWrite(result, query, session, store, outcome);
  }
  return outcome;
}

bool HasHeader(const ScriptedResult& result) { return !result.has_client_request_token() || StartsWithNames(result); }

}  // namespace gluepot::athena
