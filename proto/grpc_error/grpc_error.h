// Carries a Glue exception over gRPC: the nearest code, the message, and an ErrorInfo detail with name and hint.
#pragma once

#include <grpcpp/support/status.h>

#include "absl/status/status.h"

namespace gluepot {

// Cuts the message and the hint to 1 KiB each, from the middle, since stock clients refuse over 8 KiB of metadata.
grpc::Status ToGrpcStatus(const absl::Status& status);

// A status with no ErrorInfo of ours, such as a failure to connect, keeps just its code and message.
absl::Status FromGrpcStatus(const grpc::Status& status);

}  // namespace gluepot
