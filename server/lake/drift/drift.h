#pragma once

#include "gluepot/v1/drift.pb.h"
#include "server/lake/lake.h"

namespace gluepot::lake {

absl::StatusOr<v1::FindDriftResponse> FindDrift(const catalog::Call& call, v1::FindDriftRequest& request,
                                                const Lake& lake);

}  // namespace gluepot::lake
