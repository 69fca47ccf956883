// What may stand in a query's text beside SQL: a `?` for a value, or a template that was not compiled.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gluepot/v1/sql.pb.h"
#include "server/sql/engine/statement.h"

namespace gluepot::lake {

int CountPlaceholders(absl::string_view query);

// Fails unless there is one value for each `?`.
absl::StatusOr<std::string> WithEachValue(absl::string_view query, absl::Span<const sql::Parameter> values);

// The query with its parameters in place. If there are none, each `?` stays, as a value that is not known.
absl::StatusOr<std::string> QueryWithValues(const v1::ExplainSqlRequest& request);

// Gives `error`, unless the query has Jinja in it, which is then the cause.
absl::Status BlameTemplate(absl::string_view query, const absl::Status& error);

}  // namespace gluepot::lake
