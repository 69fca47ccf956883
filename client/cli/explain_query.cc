#include "client/cli/explain_query.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/explained_scripts.h"
#include "client/cli/json_output.h"
#include "client/cli/partition_options.h"
#include "client/cli/sql_folder.h"
#include "client/cli/table_scan.h"
#include "gluepot/v1/sql.pb.h"
#include "proto/fixture_files/text_file.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"

namespace gluepot::cli {
namespace {

// Every query has a blank in it.
bool NamesFile(const std::string& given) {
  std::error_code error;
  return std::ranges::none_of(given, absl::ascii_isspace) || std::filesystem::is_regular_file(given, error);
}

template <class Request>
absl::StatusOr<Request> RequestWithSqlOptions(const Invocation& invocation) {
  Request request;
  if (invocation.Has(kSqlDatabase)) request.set_database_name(invocation.Text(kSqlDatabase));
  request.set_list_files(invocation.Has(kListFiles));
  RETURN_IF_ERROR(SetNow(invocation, request));
  if (!invocation.Has(kSqlParameters)) return request;
  for (const std::string& value : invocation.List(kSqlParameters)) {
    if (!IsUtf8(value)) return GlueError(kCommandFailed, "The text of --parameter is not UTF-8.");
    request.add_parameters(value);
  }
  return request;
}

absl::StatusOr<v1::SqlScript> ScriptInFile(const std::string& path) {
  google::protobuf::RepeatedPtrField<v1::SqlScript> scripts;
  RETURN_IF_ERROR(codec::AddScript(path, scripts));
  return std::move(scripts[0]);
}

absl::StatusOr<v1::SqlScript> ScriptGivenAs(const std::string& given) {
  if (NamesFile(given)) return ScriptInFile(given);
  if (!IsUtf8(given)) return GlueError(kCommandFailed, "The text of --sql is not UTF-8.");
  v1::SqlScript script;
  script.set_text(given);
  return script;
}

absl::StatusOr<v1::ExplainScriptResponse> ExplainSqlFolder(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, SqlFilesUnder(invocation.Text(kSqlOption)));
  ASSIGN_OR_RETURN(auto request, RequestWithSqlOptions<v1::ExplainScriptRequest>(invocation));
  v1::ExplainScriptResponse all;
  for (const std::string& path : paths) {
    absl::Status status = [&]() -> absl::Status {
      ASSIGN_OR_RETURN(*request.mutable_script(), ScriptInFile(path));
      ASSIGN_OR_RETURN(const v1::ExplainScriptResponse response, invocation.client.Call(request));
      all.MergeFrom(response);
      return absl::OkStatus();
    }();
    if (status.ok()) continue;
    if (!absl::IsInvalidArgument(status)) return status;
    v1::ExplainedStatement& unread = *all.add_statements();
    unread.set_place(Printable(path));
    unread.set_error(Printable(status.message()));
    if (const std::string hint(Hint(status)); !hint.empty()) unread.set_hint(hint);
  }
  return all;
}

void PrintScans(const v1::ExplainSqlResponse& response) {
  for (const v1::TableScan& scan : response.scans()) PrintScan(scan);
  if (response.scans().empty()) PrintLine("The query reads no table's data. Metadata is not counted.");
  PrintLine("DataScannedInBytes: " + ScannedBytesText(response));
}

absl::Status CheckScans(const Invocation& invocation, const v1::ExplainSqlResponse& response, int64_t max_bytes) {
  for (const v1::TableScan& scan : response.scans()) {
    if (invocation.Has(kRequirePruning) && scan.unpruned()) {
      return GlueError(kCommandFailed, scan.unpruned_reason(), scan.unpruned_hint());
    }
  }
  if (!invocation.Has(kMaxBytes)) return absl::OkStatus();
  if (!response.has_data_scanned_in_bytes()) {
    return GlueError(kCommandFailed, "--max-bytes cannot be checked, since the files of a table are not counted.");
  }
  if (response.data_scanned_in_bytes() <= max_bytes) return absl::OkStatus();
  return GlueError(kCommandFailed, absl::StrCat("Athena may scan ", response.data_scanned_in_bytes(),
                                                " bytes, which is over ", max_bytes, "."));
}

absl::Status ReportStatements(const Invocation& invocation, const v1::ExplainScriptResponse& response,
                              int64_t max_bytes) {
  const auto check = [&](const v1::ExplainSqlResponse& query) { return CheckScans(invocation, query, max_bytes); };
  if (invocation.json) {
    RETURN_IF_ERROR(PrintJson(response));
    return CheckStatements(response, check);
  }
  for (const v1::ExplainedStatement& statement : response.statements()) {
    PrintLine("== " + statement.place());
    if (statement.has_explanation()) PrintScans(statement.explanation());
    if (statement.has_passed_over()) PrintLine("Passed over: " + statement.passed_over());
    if (statement.has_error()) PrintLine("Not explained: " + statement.error());
    PrintLine("");
  }
  PrintQueryRanking(response, check);
  return CheckStatements(response, check);
}

// For text that is no script, ExplainSql gives the error with its exception's name.
absl::StatusOr<v1::ExplainSqlResponse> ExplainAsOneQuery(const Invocation& invocation, const std::string& text) {
  ASSIGN_OR_RETURN(auto request, RequestWithSqlOptions<v1::ExplainSqlRequest>(invocation));
  request.set_query(text);
  absl::StatusOr<v1::ExplainSqlResponse> explained = invocation.client.Call(request);
  if (!absl::IsInvalidArgument(explained.status()) || !NamesFile(invocation.Text(kSqlOption))) return explained;
  return GlueError(kInvalidInput, absl::StrCat(invocation.Text(kSqlOption), ": ", explained.status().message()),
                   Hint(explained.status()));
}

}  // namespace

absl::Status ExplainQuery(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const int64_t max_bytes,
                   invocation.Has(kMaxBytes) ? WholeNumberOf(invocation, kMaxBytes) : int64_t{0});
  if (std::error_code error; std::filesystem::is_directory(invocation.Text(kSqlOption), error)) {
    ASSIGN_OR_RETURN(const v1::ExplainScriptResponse all, ExplainSqlFolder(invocation));
    return ReportStatements(invocation, all, max_bytes);
  }
  ASSIGN_OR_RETURN(auto request, RequestWithSqlOptions<v1::ExplainScriptRequest>(invocation));
  ASSIGN_OR_RETURN(*request.mutable_script(), ScriptGivenAs(invocation.Text(kSqlOption)));
  ASSIGN_OR_RETURN(const v1::ExplainScriptResponse script, invocation.client.Call(request));
  if (script.statements_size() > 1) return ReportStatements(invocation, script, max_bytes);
  const bool is_explained = script.statements_size() == 1 && script.statements(0).has_explanation();
  ASSIGN_OR_RETURN(const v1::ExplainSqlResponse response, is_explained
                                                              ? script.statements(0).explanation()
                                                              : ExplainAsOneQuery(invocation, request.script().text()));
  if (invocation.json) {
    RETURN_IF_ERROR(PrintJson(response));
  } else {
    PrintScans(response);
  }
  return CheckScans(invocation, response, max_bytes);
}

}  // namespace gluepot::cli
