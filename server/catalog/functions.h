// User-defined functions.
#pragma once

#include "gluepot/v1/function.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

absl::StatusOr<v1::CreateUserDefinedFunctionResponse> CreateUserDefinedFunction(
    const Call& call, v1::CreateUserDefinedFunctionRequest& request);
absl::StatusOr<Encoded<v1::GetUserDefinedFunctionResponse>> GetUserDefinedFunction(
    const Call& call, v1::GetUserDefinedFunctionRequest& request);
absl::StatusOr<Encoded<v1::GetUserDefinedFunctionsResponse>> GetUserDefinedFunctions(
    const Call& call, v1::GetUserDefinedFunctionsRequest& request);
absl::StatusOr<v1::UpdateUserDefinedFunctionResponse> UpdateUserDefinedFunction(
    const Call& call, v1::UpdateUserDefinedFunctionRequest& request);
absl::StatusOr<v1::DeleteUserDefinedFunctionResponse> DeleteUserDefinedFunction(
    const Call& call, v1::DeleteUserDefinedFunctionRequest& request);

}  // namespace gluepot::catalog
