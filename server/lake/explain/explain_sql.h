#pragma once

#include "gluepot/v1/sql.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

absl::StatusOr<v1::ExplainSqlResponse> ExplainSql(const catalog::Call& call, v1::ExplainSqlRequest& request,
                                                  const Lake& lake);

}  // namespace gluepot::lake
