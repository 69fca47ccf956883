#pragma once

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::api {

// Checks `request` against the rules in its field options and refuses as Glue does. Also drops what must never be
// stored: unknown fields, and `sent_empty` entries that name no empty list or map. Thread-safe.
absl::Status Validate(google::protobuf::Message& request);

}  // namespace gluepot::api
