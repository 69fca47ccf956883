#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::validation {

// Checks `request`, which was parsed from `wire`, against the rules in its field options and refuses as Glue does. Also
// drops what must never be stored, such as unknown fields. Thread-safe.
absl::Status Validate(google::protobuf::Message& request, absl::string_view wire);

}  // namespace gluepot::validation
