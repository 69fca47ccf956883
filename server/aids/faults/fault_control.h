// The Admin operations on faults and awkward mode.
#pragma once

#include "gluepot/v1/fault.pb.h"
#include "server/aids/faults/fault_board.h"
#include "server/calls/operation_traits.h"
#include "server/catalog/catalog.h"
#include "server/partitions/index_worker.h"

namespace gluepot::aids {

// An operation, as AddFault checks a fault against it.
struct Strikable {
  calls::Traits traits;
  bool names_database = false;
  bool names_table = false;
};

absl::StatusOr<v1::AddFaultResponse> AddFault(const catalog::Call& call, v1::AddFaultRequest& request,
                                              FaultBoard& board, absl::Span<const Strikable> operations);
absl::StatusOr<v1::ListFaultsResponse> ListFaults(const catalog::Call& call, v1::ListFaultsRequest& request,
                                                  FaultBoard& board);
absl::StatusOr<v1::ClearFaultsResponse> ClearFaults(const catalog::Call& call, v1::ClearFaultsRequest& request,
                                                    FaultBoard& board, partitions::IndexWorker& indexes);
absl::StatusOr<v1::SetAwkwardResponse> SetAwkward(const catalog::Call& call, v1::SetAwkwardRequest& request,
                                                  FaultBoard& board);

}  // namespace gluepot::aids
