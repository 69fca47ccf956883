// Which catalog a call is for, and the guard that holds it to the policies.
#pragma once

#include "absl/status/statusor.h"
#include "server/aids/policies/policy_guard.h"
#include "server/api/operations.h"

namespace gluepot::api {

// The request's CatalogId, or the account in its ARN. Empty if it names none.
std::string CatalogNamedBy(const Operation& operation, const google::protobuf::Message& request,
                           const std::string& region);

// Moves `caller`, which is the call's, to the catalog that is `named`. Fails if that is another account's, and
// does not exist or can never be shared with this operation.
absl::Status EnterCatalog(const catalog::Call& call, const Operation& operation, const std::string& named,
                          catalog::Caller& caller);

// `policy` is that of the caller's key, or null. It and `backend` must outlive the result.
aids::PolicyGuard GuardOf(Backend& backend, const aids::AccessPolicy* policy, const catalog::Call& call,
                          const Operation& operation, const calls::Subject& subject,
                          const google::protobuf::Message& request);

}  // namespace gluepot::api
