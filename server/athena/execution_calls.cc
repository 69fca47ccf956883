#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/athena/operations.h"
#include "server/catalog/page_token.h"

namespace gluepot::athena {
namespace {

constexpr size_t kIdsPerPage = 50;
constexpr size_t kRowsPerPage = 1000;

absl::StatusOr<Executions::Ptr> RequireExecution(const catalog::Call& call, const Executions& executions,
                                                 const std::string& id) {
  if (Executions::Ptr execution = executions.Find(call.caller, id)) return execution;
  return GlueError(kExecutionNotFound, absl::StrCat("QueryExecution ", id, " was not found"),
                   "gluepot keeps the latest executions, in memory, until their catalog is reset.");
}

// Nothing for the first page.
absl::StatusOr<std::optional<uint64_t>> PositionOf(absl::string_view listing, const std::string& token) {
  if (token.empty()) return std::nullopt;
  const absl::StatusOr<catalog::PagePosition> page = catalog::DecodePageToken(listing, token);
  if (uint64_t position = 0; page.ok() && absl::SimpleAtoi(page->resume_at, &position)) return position;
  return GlueError(kAthenaInvalidInput, "Malformed nextPageToken " + token);
}

std::string TokenAt(absl::string_view listing, uint64_t position) {
  return catalog::EncodePageToken(listing, {absl::StrCat(position)});
}

void DescribeResultColumn(const std::string& name, athena_api::ColumnInfo& column) {
  column.set_catalog_name("hive");
  column.set_schema_name("");
  column.set_table_name("");
  column.set_name(name);
  column.set_label(name);
  column.set_type("string");
  column.set_precision(0);
  column.set_scale(0);
  column.set_nullable("UNKNOWN");
  column.set_case_sensitive(false);
}

}  // namespace

absl::StatusOr<athena_api::GetQueryExecutionResponse> GetQueryExecution(
    const catalog::Call& call, const athena_api::GetQueryExecutionRequest& request, const Executions& executions) {
  ASSIGN_OR_RETURN(const auto execution, RequireExecution(call, executions, request.query_execution_id()));
  athena_api::GetQueryExecutionResponse response;
  *response.mutable_query_execution() = execution->description;
  return response;
}

absl::StatusOr<athena_api::BatchGetQueryExecutionResponse> BatchGetQueryExecution(
    const catalog::Call& call, const athena_api::BatchGetQueryExecutionRequest& request, const Executions& executions) {
  athena_api::BatchGetQueryExecutionResponse response;
  for (const std::string& id : request.query_execution_ids()) {
    const auto execution = RequireExecution(call, executions, id);
    if (execution.ok()) {
      *response.add_query_executions() = (*execution)->description;
      continue;
    }
    athena_api::UnprocessedId& unprocessed = *response.add_unprocessed();
    unprocessed.set_query_execution_id(id);
    unprocessed.set_error_code(ExceptionName(execution.status()));
    unprocessed.set_error_message(std::string(execution.status().message()));
  }
  return response;
}

absl::StatusOr<athena_api::ListQueryExecutionsResponse> ListQueryExecutions(
    const catalog::Call& call, const athena_api::ListQueryExecutionsRequest& request, const Executions& executions) {
  RETURN_IF_ERROR(CheckWorkGroup(request.work_group()));
  const std::string listing = "executions " + call.caller.CatalogKey();
  ASSIGN_OR_RETURN(const std::optional<uint64_t> start, PositionOf(listing, request.next_token()));
  const auto [ids, next] =
      executions.List(call.caller, start, request.max_results() > 0 ? request.max_results() : kIdsPerPage);
  athena_api::ListQueryExecutionsResponse response;
  response.mutable_query_execution_ids()->Add(ids.begin(), ids.end());
  if (next) response.set_next_token(TokenAt(listing, *next));
  return response;
}

absl::StatusOr<athena_api::StopQueryExecutionResponse> StopQueryExecution(
    const catalog::Call& call, const athena_api::StopQueryExecutionRequest& request, const Executions& executions) {
  ASSIGN_OR_RETURN(const auto execution, RequireExecution(call, executions, request.query_execution_id()));
  *execution->is_stopped = true;
  return athena_api::StopQueryExecutionResponse();
}

absl::StatusOr<athena_api::GetQueryResultsResponse> GetQueryResults(const catalog::Call& call,
                                                                    const athena_api::GetQueryResultsRequest& request,
                                                                    const Executions& executions) {
  const std::string& id = request.query_execution_id();
  ASSIGN_OR_RETURN(const auto execution, RequireExecution(call, executions, id));
  const std::string& state = execution->description.status().state();
  if (state == "RUNNING")
    return GlueError(kInvalidExecutionState, "Query has not yet finished. Current state: RUNNING");
  if (state == "CANCELLED" || execution->description.statement_type() == "DML") {
    return GlueError(kInvalidExecutionState, "Query did not finish successfully. Final query state: " + state,
                     execution->description.status().state_change_reason());
  }
  athena_api::GetQueryResultsResponse response;
  athena_api::ResultSet& set = *response.mutable_result_set();
  athena_api::ResultSetMetadata& metadata = *set.mutable_result_set_metadata();
  for (const std::string& name : execution->result.columns) DescribeResultColumn(name, *metadata.add_column_info());
  const std::vector<std::string>& rows = execution->result.rows;
  ASSIGN_OR_RETURN(const std::optional<uint64_t> start, PositionOf(id, request.next_token()));
  const size_t end = std::min<size_t>(
      rows.size(), start.value_or(0) + (request.has_max_results() ? request.max_results() : kRowsPerPage));
  for (size_t row = start.value_or(0); row < end; ++row) set.add_rows()->add_data()->set_var_char_value(rows[row]);
  if (end < rows.size()) response.set_next_token(TokenAt(id, end));
  return response;
}

}  // namespace gluepot::athena
