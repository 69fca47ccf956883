#include "gluepot/v1/lint.pb.h"

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "client/cli/partition_options.h"

namespace gluepot::cli {
namespace {

absl::Status Lint(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const TableName name, TableOf(invocation));
  auto request = RequestFor<v1::LintTableRequest>(name);
  RETURN_IF_ERROR(SetNow(invocation, request));
  ASSIGN_OR_RETURN(const auto report, invocation.client.Call(request));
  if (invocation.json) {
    RETURN_IF_ERROR(PrintJson(report));
  } else {
    for (const v1::LintFinding& finding : report.findings()) {
      PrintLine(absl::StrCat(finding.rule(), ": ", finding.problem()));
      for (const std::string& example : finding.examples()) PrintLine("    " + example);
      PrintLine("  Cure: " + finding.cure());
    }
    PrintLine(absl::StrCat("Findings: ", report.findings_size(), "."));
  }
  if (report.has_unchecked()) {
    return GlueError(kCommandFailed, "The projected locations were not checked. " + report.unchecked());
  }
  return report.findings().empty() ? absl::OkStatus() : GlueError(kCommandFailed, "The table has findings.");
}

}  // namespace

Command LintCommand() {
  return {
      .name = "lint",
      .summary = "Find what makes a table's queries silently slow or wrong",
      .examples = {"gluepot lint analytics.orders"},
      .arguments = {kTableArgument, kNowOption},
      .run = Lint,
  };
}

}  // namespace gluepot::cli
