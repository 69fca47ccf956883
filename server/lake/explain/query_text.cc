#include "server/lake/explain/query_text.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "server/sql/engine/outline.h"
#include "server/sql/engine/parameters.h"
#include "server/sql/places.h"
#include "server/sql/tokens.h"

namespace gluepot::lake {

int CountPlaceholders(absl::string_view query) {
  int count = 0;
  for (sql::Tokens tokens(query, sql::Dialect::kTrino); !tokens.AtEnd();) count += tokens.Take().Is("?") ? 1 : 0;
  return count;
}

absl::StatusOr<std::string> WithEachValue(absl::string_view query, absl::Span<const sql::Parameter> values) {
  if (const int expected = CountPlaceholders(query); expected != std::ssize(values)) {
    return GlueError(kInvalidInput,
                     absl::StrCat("Incorrect number of parameters: expected ", expected, " but found ", values.size()));
  }
  return sql::WithParameters(query, values);
}

absl::StatusOr<std::string> QueryWithValues(const v1::ExplainSqlRequest& request) {
  if (request.parameters().empty()) return request.query();
  const std::vector<std::string> texts(request.parameters().begin(), request.parameters().end());
  ASSIGN_OR_RETURN(const std::vector<sql::Parameter> parameters, sql::ReadExecutionParameters(texts));
  return WithEachValue(request.query(), parameters);
}

absl::Status BlameTemplate(absl::string_view query, const absl::Status& error) {
  for (sql::Tokens tokens(query, sql::Dialect::kTrino); !tokens.AtEnd();) {
    const sql::Token token = tokens.Take();
    if (token.Is("{") && (tokens.Peek().Is("{") || tokens.Peek().Is("%") || tokens.Peek().Is("#"))) {
      return sql::ErrorAtPlace(sql::PlaceFinder(query).Of(token.text), "this is a Jinja template, not SQL",
                               "Compile it first. `dbt compile` writes the SQL to target/compiled.");
    }
  }
  return error;
}

}  // namespace gluepot::lake
