// Awkward mode: replies that Glue's API allows and clients forget.
#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/calls/subject.h"
#include "server/catalog/caller.h"
#include "server/catalog/reply.h"

namespace google::protobuf {
class MethodDescriptor;
}

namespace gluepot::aids {

// A listing that began awkwardly goes on so after the mode is switched off.
bool ContinuesAwkwardListing(const google::protobuf::Message& request);

// `run` runs `request`, which this may have changed. The same seed, request and data give the same pages, apart from
// their tokens.
absl::StatusOr<catalog::Reply> RunAwkwardly(const google::protobuf::MethodDescriptor& method,
                                            const calls::Traits& traits, const catalog::Caller& caller,
                                            const calls::Subject& subject, google::protobuf::Message& request,
                                            int64_t seed, absl::FunctionRef<absl::StatusOr<catalog::Reply>()> run);

}  // namespace gluepot::aids
