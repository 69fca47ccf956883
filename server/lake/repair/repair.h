#pragma once

#include "gluepot/v1/repair.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

absl::StatusOr<v1::RepairTableResponse> RepairTable(const catalog::Call& call, v1::RepairTableRequest& request,
                                                    Lake& lake);

}  // namespace gluepot::lake
