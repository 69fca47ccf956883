// information_schema needs the columns of views that the query does not name, and a view may be stored without them.
#pragma once

#include "server/athena/engine/lane.h"

namespace gluepot::athena {

// As RunRead. Only Trino knows which databases the query lists. So when it meets such a view before its first row, the
// views of that database are described, and the query runs again.
QueryOutcome RunReadWithListedViews(const QueryRun& run, RowSink& rows);

}  // namespace gluepot::athena
