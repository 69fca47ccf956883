#include "tests/sql/test_tables.h"

#include "proto/glue_error.h"

namespace gluepot::sql {
namespace {

absl::StatusOr<TableShape> FindTestTable(const QualifiedName& name) {
  if (name.table == "t") {
    return TableShape{.columns = {{"id", "bigint"}, {"note", "string"}, {"seen", "timestamp"}, {"s", "struct<a:int>"}},
                      .keys = {{"dt", "string"}, {"shop", "string"}, {"n", "int"}}};
  }
  if (name.table == "u") return TableShape{.columns = {{"id", "bigint"}}, .keys = {{"d", "date"}}};
  if (name.table == "eu") return TableShape{.view = ViewText{"SELECT dt AS day, id FROM t WHERE shop = 'eu'", "db"}};
  return GlueError(kEntityNotFound, "Entity Not Found");
}

}  // namespace

absl::StatusOr<Plan> PlanOf(const std::string& query) {
  return PlanQuery(query, "db", absl::FromUnixSeconds(1'783'080'000), FindTestTable);
}

}  // namespace gluepot::sql
