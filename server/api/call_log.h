// The server's log of calls: refused ones always, all of them with --verbose.
#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "server/catalog/catalog.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::api {

void LogCall(absl::string_view operation, const catalog::Call& call, const google::protobuf::Message& request,
             const absl::Status& outcome, absl::Duration elapsed);

}  // namespace gluepot::api
