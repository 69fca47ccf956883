#include <vector>

#include "absl/strings/str_join.h"
#include "server/sql/query/pruning.h"
#include "tests/sql/cases.h"
#include "tests/sql/test_tables.h"

namespace gluepot::sql {
namespace {

// Each scan as: table(the data columns that it reads) [a term] [a term behind a barrier: blocked].
std::string OfPlan(const std::string& query) {
  const auto plan = PlanOf(query);
  if (!plan.ok()) return PrintError(plan.status());
  return absl::StrJoin(plan->scans, "; ", [](std::string* out, const Scan& scan) {
    absl::StrAppend(out, scan.name.table, "(", absl::StrJoin(scan.columns, " "), ")");
    for (const Term& term : scan.terms) absl::StrAppend(out, " [", term.text, term.barrier ? ": blocked]" : "]");
    if (scan.may_end_early) absl::StrAppend(out, " may-end-early");
  });
}

// The filter that GetPartitions gets for the table t.
std::string OfFilter(const std::string& condition) {
  const auto plan = PlanOf("SELECT 1 FROM t WHERE " + condition);
  return plan.ok() ? Pruner(*plan, 0, {}).Expression() : PrintError(plan.status());
}

TEST(BinderTest, FindsTheColumnsThatAreRead) {
  ExpectPrinted(OfPlan, {
                            {"SELECT * FROM t", "t(id note s seen)"},
                            {"SELECT count(*) FROM t", "t()"},
                            {"SELECT id FROM (SELECT * FROM t) ORDER BY s.a", "t(id s)"},
                            {"SELECT 1 FROM (SELECT DISTINCT id, note FROM t)", "t(id note)"},
                            {"SELECT 1 FROM t WHERE EXISTS (SELECT * FROM u)", "t(); u()"},
                            {"SELECT id FROM t LIMIT 1", "t(id) may-end-early"},
                        });
}

TEST(BinderTest, PushesTermsDownToScans) {
  ExpectPrinted(OfPlan, {
                            {"SELECT 1 FROM t, u WHERE n = 1 AND u.id = 2", "t() [n = 1]; u(id) [u.id = 2]"},
                            {"SELECT 1 FROM eu WHERE day = 'a'", "t() [shop = 'eu'] [day = 'a']"},
                            {"WITH w AS (TABLE t) SELECT 1 FROM w a, w b WHERE b.n = 1", "t(); t() [b.n = 1]"},
                            {"SELECT 1 FROM t GROUP BY n HAVING n = 1", "t() [n = 1]"},
                            {"SELECT 1 FROM t a JOIN t b USING (n) WHERE a.n = 1",
                             "t() [USING (n)] [a.n = 1]; t() [USING (n)] [a.n = 1, by way of USING (n)]"},
                            {"SELECT 1 FROM t LEFT JOIN u ON true WHERE d IS NOT NULL", "t(); u() [d IS NOT NULL]"},
                        });
}

TEST(BinderTest, StopsTermsAtBarriers) {
  ExpectPrinted(OfPlan,
                {
                    {"SELECT 1 FROM (SELECT n FROM t WHERE dt = 'a' LIMIT 5) WHERE n = 1",
                     "t() [dt = 'a'] [n = 1: blocked] may-end-early"},
                    {"SELECT 1 FROM t LEFT JOIN u ON n = 1 AND d IS NULL", "t() [n = 1: blocked]; u() [d IS NULL]"},
                    {"SELECT 1 FROM t LEFT JOIN u ON true WHERE d IS NULL", "t(); u() [d IS NULL: blocked]"},
                    {"SELECT 1 FROM t GROUP BY ROLLUP (n) HAVING n = 1", "t() [n = 1: blocked]"},
                    {"WITH RECURSIVE r AS (SELECT n FROM t) SELECT 1 FROM r WHERE n = 1", "t() [n = 1: blocked]"},
                });
}

TEST(BinderTest, Refuses) {
  ExpectPrinted(OfPlan, {
                            {"SELECT 1\nFROM nothing", "line 2:6: Table 'awsdatacatalog.db.nothing' does not exist"},
                            {R"(SELECT 1 FROM t WHERE shop = "eu")",
                             "line 1:30: Column 'eu' cannot be resolved [Text goes in single quotes.]"},
                            {"SELECT id FROM t, u", "line 1:8: Column 'id' is ambiguous"},
                        });
}

TEST(PushdownTest, WritesWhatAFilterCanSay) {
  ExpectPrinted(OfFilter, {
                              {"shop = 'eu' AND 5 > n", "`shop` = 'eu' AND `n` < 5"},
                              {"n IN (1, 1 + 1) AND shop LIKE 'e%'", "`n` IN (1, 2) AND `shop` LIKE 'e%'"},
                              {"n NOT BETWEEN 1 AND 2", "`n` NOT BETWEEN 1 AND 2"},
                              {"NOT (shop <> 'eu' OR n IN (12))", "(`shop` = 'eu' AND `n` NOT IN (12))"},
                              {"(n = 1 AND id = 2) OR n = 3", "((`n` = 1) OR `n` = 3)"},
                              {"dt = cast(current_date AS varchar)", "`dt` = '2026-07-03'"},
                          });
}

TEST(PushdownTest, LeavesOutWhatCouldLoseAPartition) {
  ExpectPrinted(OfFilter, {
                              {"n = 1 OR id = 2", ""},
                              {"n = 1 OR shop = 'eu'", ""},  // Either key may be NULL.
                              {"upper(shop) = 'EU' AND n = 1", "`n` = 1"},
                              {"n = '1'", ""},
                              {R"(shop = 'a\')", ""},
                          });
}

}  // namespace
}  // namespace gluepot::sql
