#pragma once

#include "proto/codec/schema.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::validation {

// Drops what must never be stored, at any depth: unknown fields, all but the last entry for a map's key, and
// `sent_empty` entries that name no empty list or map.
void CleanUp(google::protobuf::Message& message, const codec::Schema& schema);

}  // namespace gluepot::validation
