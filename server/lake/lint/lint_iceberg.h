// The checks of LintTable on an Iceberg table.
#pragma once

#include "gluepot/v1/lint.pb.h"
#include "gluepot/v1/table.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

// Opens the table's metadata file, and none of those that it names.
void CheckIceberg(const catalog::Call& call, const Lake& lake, const v1::Table& table, v1::LintTableResponse& report);

}  // namespace gluepot::lake
