#pragma once

#include "server/athena/gateway/query_reads.h"
#include "server/sql/engine/statement.h"

namespace gluepot::athena {

// Whether its text and its parameters give the same rows each time, over the same data.
bool IsDeterministic(const sql::EngineStatement& statement);

// The same for the views that a query reads, at any depth.
bool AreViewsDeterministic(const QueryReads& reads);

}  // namespace gluepot::athena
