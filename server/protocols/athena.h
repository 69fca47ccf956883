// Athena's API in its two wire forms: POST / with a target, as Glue's, and REST, which newer SDKs send.
#pragma once

#include "server/api/api.h"
#include "server/http/service.h"

namespace gluepot::protocols {

bool IsForAthena(const http::Request& request);

http::Response AnswerAthena(api::Backend& backend, const http::Request& request, absl::FunctionRef<bool()> caller_gone);

}  // namespace gluepot::protocols
