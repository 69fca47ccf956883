// The Admin operations on faults and awkward mode.
#pragma once

#include "gluepot/v1/fault.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::api {

absl::StatusOr<v1::AddFaultResponse> AddFault(const catalog::Call& call, v1::AddFaultRequest& request);
absl::StatusOr<v1::ListFaultsResponse> ListFaults(const catalog::Call& call, v1::ListFaultsRequest& request);
absl::StatusOr<v1::ClearFaultsResponse> ClearFaults(const catalog::Call& call, v1::ClearFaultsRequest& request);
absl::StatusOr<v1::SetAwkwardResponse> SetAwkward(const catalog::Call& call, v1::SetAwkwardRequest& request);

}  // namespace gluepot::api
