// A request's maps by reflection, and its members as Glue's errors print them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "proto/codec/schema.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::api {

// The keys and values of the map `member`, by key. They point into `message`.
std::vector<std::pair<absl::string_view, absl::string_view>> SortedEntries(const google::protobuf::Message& message,
                                                                           const codec::Member& member);

// A message that is parsed by reflection keeps every entry sent for a key, and would serialize them all.
void KeepLastOfEachKey(google::protobuf::Message& message, const codec::Member& member);

// A client may leave an empty key or value out of an entry. Protobuf would then serialize it without counting it in the
// entry's length, which garbles the message.
void SetOmittedKeysAndValues(google::protobuf::Message& message, const codec::Member& member);

// As Java's toString prints it: `[PartitionValueList(values=[a, b])]`, `{key=value}`, `null`.
std::string JavaText(const google::protobuf::Message& message, const codec::Member& member);

// The member's name in lowerCamel.
std::string JavaName(const codec::Member& member);

}  // namespace gluepot::api
