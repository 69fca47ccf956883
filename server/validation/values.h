// A request's members as Glue's errors print them.
#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "proto/codec/schema.h"

namespace gluepot::validation {

// A member of the encoded message `owner`, as Java's toString prints it: `[PartitionValueList(values=[a, b])]`,
// `{key=value}`, `null`.
std::string JavaText(absl::string_view owner, const codec::Member& member);

// The member's name in lowerCamel.
std::string JavaName(const codec::Member& member);

}  // namespace gluepot::validation
