// What a fault does to a call.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/api/operation_traits.h"
#include "server/catalog/catalog.h"
#include "server/catalog/fault_board.h"

namespace gluepot::api {

// Whether a fault of that kind can strike the operation.
bool Fits(catalog::FaultKind kind, const Traits& operation);

// Runs a Glue call among the faults of its catalog.
absl::StatusOr<std::string> RunWithFaults(const catalog::Call& call, const catalog::FaultTarget& target,
                                          absl::FunctionRef<absl::StatusOr<std::string>()> run);

}  // namespace gluepot::api
