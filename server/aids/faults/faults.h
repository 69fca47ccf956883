// What a fault does to a call.
#pragma once

#include "absl/status/statusor.h"
#include "server/aids/faults/fault_board.h"
#include "server/calls/operation_traits.h"
#include "server/catalog/catalog.h"

namespace gluepot::aids {

// Whether a fault of that kind can strike the operation.
bool Fits(FaultKind kind, const calls::Traits& operation);

// Waits out a delay, and then fails if a fault refuses the call.
absl::Status StrikeBefore(FaultBoard& board, const catalog::Call& call, const calls::Traits& traits,
                          const calls::Subject& subject);

// For a call that has succeeded.
absl::Status StrikeAfter(FaultBoard& board, const catalog::Call& call, const calls::Traits& traits,
                         const calls::Subject& subject);

}  // namespace gluepot::aids
