#pragma once

#include "gluepot/v1/lint.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

absl::StatusOr<v1::LintTableResponse> LintTable(const catalog::Call& call, v1::LintTableRequest& request,
                                                const Lake& lake);

}  // namespace gluepot::lake
