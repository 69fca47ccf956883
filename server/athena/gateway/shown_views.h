// Views as Trino is shown them.
#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "gluepot/v1/table.pb.h"
#include "server/athena/gateway/reading.h"
#include "server/athena/results/rows.h"
#include "server/sql/names.h"

namespace gluepot::athena {

// Turns `table` into a view that runs `text`, which is in Trino's dialect, in Trino's catalog of that name.
void ShowAsView(const sql::ViewText& text, absl::Span<const ResultColumn> columns, absl::string_view catalog,
                v1::Table& table);

// Those that a running query has found for a view which is stored without any, or for a table's twin.
std::vector<ResultColumn> ColumnsFoundFor(const RunningReads& running, const v1::Table& view);

// The error of a query that reads `view`, whose own SQL fails with `cause`.
absl::Status InvalidView(const v1::Table& view, const absl::Status& cause);

// Makes one of Athena's views mean what its SQL means as a query.
absl::Status ShowStoredView(const Reading& reading, v1::Table& view);

// The view, if `error` is ShowStoredView's refusal of one whose columns are neither stored nor found.
std::optional<sql::QualifiedName> ViewRefusedForItsColumns(const absl::Status& error);

}  // namespace gluepot::athena
