// User-defined functions.
#pragma once

#include "gluepot/v1/function.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateUserDefinedFunctionResponse> CreateUserDefinedFunction(
    const catalog::Call& call, v1::CreateUserDefinedFunctionRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetUserDefinedFunctionResponse>> GetUserDefinedFunction(
    const catalog::Call& call, v1::GetUserDefinedFunctionRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetUserDefinedFunctionsResponse>> GetUserDefinedFunctions(
    const catalog::Call& call, v1::GetUserDefinedFunctionsRequest& request);
absl::StatusOr<v1::UpdateUserDefinedFunctionResponse> UpdateUserDefinedFunction(
    const catalog::Call& call, v1::UpdateUserDefinedFunctionRequest& request);
absl::StatusOr<v1::DeleteUserDefinedFunctionResponse> DeleteUserDefinedFunction(
    const catalog::Call& call, v1::DeleteUserDefinedFunctionRequest& request);

std::string FunctionKey(const catalog::Database& database, absl::string_view name);

// Creates or overwrites a function, as one step of a transaction that writes the catalog.
absl::Status PutFunction(catalog::Transaction& transaction, const catalog::Database& database,
                         const v1::UserDefinedFunctionInput& input, double create_time);

}  // namespace gluepot::glue
