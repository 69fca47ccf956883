#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "gluepot/v1/explain.pb.h"

namespace gluepot::cli {
namespace {

using Explanation = v1::ExplainPartitionsResponse;

constexpr Argument kRequireIndex{"--require-index", Argument::Kind::kFlag, "Exit with 1 if Glue would scan the table"};

std::string DescribeAccess(const Explanation& explanation) {
  if (explanation.access() == "INDEX") return "index " + explanation.index_name();
  if (explanation.access() == "TABLE_ORDER") return "the table's own key order";
  if (explanation.access() == "EMPTY") return "none: the filter can match nothing";
  return "full scan";
}

// Empty if no index would help.
std::string Suggestion(const Explanation& explanation) {
  if (explanation.suggested_index_keys().empty()) return "";
  return absl::StrCat("An index on (", absl::StrJoin(explanation.suggested_index_keys(), ", "),
                      ") would spare Glue the scan.");
}

void AddRows(const char* label, const google::protobuf::RepeatedPtrField<std::string>& values, TextTable& text) {
  for (const std::string& value : values) text.AddRow({std::exchange(label, ""), value});
}

void PrintExplanation(const Explanation& explanation) {
  TextTable text;
  text.AddRow({"Filter", explanation.filter().empty() ? "none" : explanation.filter()});
  text.AddRow({"Access", DescribeAccess(explanation)});
  AddRows("Ranges", explanation.ranges(), text);
  AddRows("Pushed down", explanation.pushed_down(), text);
  AddRows("Remaining", explanation.remaining(), text);
  text.AddRow({"Examined", absl::StrCat(explanation.examined(), " of ", explanation.total(), " partitions")});
  text.AddRow({"Matched", absl::StrCat(explanation.matched())});
  if (explanation.has_glue_index_name()) {
    text.AddRow({"On Glue", "index " + explanation.glue_index_name()});
  } else {
    text.AddRow({"On Glue", "full scan"});
    text.AddRow({"", explanation.glue_scan_reason()});
    if (const std::string suggestion = Suggestion(explanation); !suggestion.empty()) text.AddRow({"", suggestion});
  }
  for (const std::string& warning : explanation.warnings()) text.AddRow({"Warning", warning});
  text.Print();
}

absl::Status Explain(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const TableName table, TableOf(invocation));
  auto request = RequestFor<v1::ExplainPartitionsRequest>(table);
  if (invocation.Has(kWhereOption)) request.set_expression(invocation.Text(kWhereOption));
  ASSIGN_OR_RETURN(const Explanation explanation, invocation.client.Call(request));
  if (invocation.json) {
    RETURN_IF_ERROR(PrintJson(explanation));
  } else {
    PrintExplanation(explanation);
  }
  if (!invocation.Has(kRequireIndex) || explanation.has_glue_index_name()) return absl::OkStatus();
  return GlueError(kCommandFailed, "Glue would scan the whole table.", Suggestion(explanation));
}

}  // namespace

Command ExplainCommand() {
  return {
      .name = "explain",
      .summary = "Show how a partition filter is answered, here and on Glue",
      .examples = {"gluepot explain analytics.orders --where \"region = 'us-east-1' AND dt >= '2026-07-30'\"",
                   "gluepot explain analytics.orders --where \"hour = '09'\" --require-index"},
      .arguments = {kTableArgument, kWhereOption, kRequireIndex},
      .run = Explain,
  };
}

}  // namespace gluepot::cli
