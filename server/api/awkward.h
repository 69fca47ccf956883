// Awkward mode: replies that Glue's API allows and clients forget.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/api/operations.h"
#include "server/api/request_fields.h"

namespace gluepot::api {

// Runs a Glue operation, awkwardly if there is a seed. A listing that began awkwardly goes on so after the mode is
// switched off. The same seed, request and data give the same pages, apart from their tokens.
absl::StatusOr<std::string> RunAwkwardly(const Operation& operation, const lake::Call& call, const Subject& subject,
                                         google::protobuf::Message& request, std::optional<int64_t> seed);

}  // namespace gluepot::api
