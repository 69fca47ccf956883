// Athena's SQL. The input is tried as a script, as a table's clauses and as a query.

#include <google/protobuf/util/message_differencer.h>

#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/filter/filter.h"
#include "server/sql/ddl/parser.h"
#include "server/sql/ddl/show_create.h"
#include "server/sql/query/pruning.h"
#include "tests/fuzz/require.h"

namespace gluepot::fuzz {
namespace {

void CheckShownTableIsTheSame(const v1::TableInput& input) {
  v1::Table table;
  REQUIRE(table.ParseFromString(input.SerializeAsString()));
  table.set_database_name("d");
  const absl::StatusOr<sql::Statement> again = sql::ParseStatement(sql::CreateStatementOf(table));
  REQUIRE(again.ok());
  REQUIRE(google::protobuf::util::MessageDifferencer::Equals(std::get<sql::CreateTable>(again->action).input, input));
}

void CheckScript(const std::string& text) {
  const auto statements = sql::ParseScript(text, 100);
  if (!statements.ok()) return RequireRefusal(statements.status());
  for (const sql::Statement& statement : *statements) {
    if (const auto* create = std::get_if<sql::CreateTable>(&statement.action)) CheckShownTableIsTheSame(create->input);
  }
}

// The filter that is pushed down must keep whatever the terms keep.
void CheckQuery(const std::string& text) {
  sql::TableShape shape{.columns = {{"a", "int"}, {"s", "string"}},
                        .keys = {{"k", "string"}, {"n", "int"}, {"d", "date"}}};
  const auto plan =
      sql::PlanQuery(text, "db", absl::FromUnixSeconds(1'783'080'000), [&](const auto&) { return shape; });
  if (!plan.ok()) return RequireRefusal(plan.status());
  for (int scan = 0; scan < std::ssize(plan->scans); ++scan) {
    sql::Pruner pruner(*plan, scan, {});
    const auto filter = filter::Filter::Compile(pruner.Expression(), shape.keys);
    REQUIRE(filter.ok());
    for (const absl::string_view key : {"", "a", "2026-07-01", "1"}) {
      const std::array<absl::string_view, 3> values = {key, "1", "2026-07-01"};
      REQUIRE(!pruner.Keeps(values) || filter->Evaluate(values) == filter::Verdict::kYes);
    }
    for (const sql::Verdict& verdict : pruner.Verdicts()) REQUIRE(IsUtf8(verdict.reason));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  if (!IsUtf8(input)) return -1;
  CheckScript(input);
  CheckScript(absl::StrCat("CREATE EXTERNAL TABLE t (a ", input, " LOCATION 's3://b/t'"));
  CheckQuery("SELECT " + input);
  CheckQuery("SELECT * FROM t WHERE " + input);
  return 0;
}

}  // namespace gluepot::fuzz
