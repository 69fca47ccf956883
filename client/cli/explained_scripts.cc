#include "client/cli/explained_scripts.h"

#include <algorithm>
#include <cstdint>
#include <list>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/command.h"

namespace gluepot::cli {
namespace {

struct RankedQuery {
  std::tuple<bool, bool, int, int64_t> badness;  // Not explained, fails a check, how it prunes, and bytes.
  std::vector<std::string> cells;
};

RankedQuery RankQuery(const v1::ExplainedStatement& statement, CheckQuery check) {
  if (statement.has_error()) return {{true, true, 0, 0}, {statement.place(), "failed", "not known", "not explained"}};
  const v1::ExplainSqlResponse& query = statement.explanation();
  std::vector<std::string> findings;
  int severity = 0;
  for (const v1::TableScan& scan : query.scans()) {
    if (!scan.unpruned()) continue;
    severity = std::max(severity, scan.undecided() ? 1 : 2);
    findings.push_back(absl::StrCat(scan.undecided() ? "cannot tell for " : "may read all of ", scan.database_name(),
                                    ".", scan.table_name()));
  }
  const bool fails = !check(query).ok();
  return {{false, fails, severity, query.data_scanned_in_bytes()},
          {statement.place(), fails ? "failed" : "ok", ScannedBytesText(query),
           findings.empty() ? "no finding" : absl::StrJoin(findings, ", ")}};
}

}  // namespace

std::string ScannedBytesText(const v1::ExplainSqlResponse& query) {
  if (!query.has_data_scanned_in_bytes()) return "not known";
  const bool is_bound =
      std::ranges::any_of(query.scans(), [](const auto& scan) { return !scan.upper_bound_reasons().empty(); });
  return absl::StrCat(is_bound ? "at most " : "about ", query.data_scanned_in_bytes());
}

void PrintQueryRanking(const v1::ExplainScriptResponse& response, CheckQuery check) {
  std::list<RankedQuery> queries;
  for (const v1::ExplainedStatement& statement : response.statements()) {
    if (!statement.has_passed_over()) queries.push_back(RankQuery(statement, check));
  }
  queries.sort([](const RankedQuery& one, const RankedQuery& other) { return one.badness > other.badness; });
  TextTable text({"QUERY", "RESULT", "BYTES", "PRUNING"});
  for (const RankedQuery& query : queries) text.AddRow(query.cells);
  text.Print();
}

absl::Status CheckStatements(const v1::ExplainScriptResponse& response, CheckQuery check) {
  int queries = 0;
  int failed = 0;
  for (const v1::ExplainedStatement& statement : response.statements()) {
    if (statement.has_passed_over()) continue;
    ++queries;
    const absl::Status status = statement.has_error() ? GlueError(kCommandFailed, statement.error(), statement.hint())
                                                      : check(statement.explanation());
    if (status.ok()) continue;
    ++failed;
    PrintNote("failed: ", absl::StrCat(statement.place(), ": ", status.message()));
    if (!Hint(status).empty()) PrintNote("  hint: ", Hint(status));
  }
  if (queries == 0) return GlueError(kCommandFailed, "There is no query to explain.", "DDL is for `gluepot sql`.");
  if (failed == 0) return absl::OkStatus();
  return GlueError(kCommandFailed, absl::StrCat(failed, " of ", queries, " queries failed."));
}

}  // namespace gluepot::cli
