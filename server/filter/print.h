// Predicates as one line of text for people.
#pragma once

#include <string>

#include "absl/types/span.h"
#include "server/filter/predicate.h"

namespace gluepot::filter {

// With kShown a key is written `name:type`.
enum class Types { kHidden, kShown };

std::string Print(const Condition& condition, absl::Span<const Key> keys, Types types = Types::kHidden);
std::string Print(const Predicate& predicate, absl::Span<const Key> keys, Types types = Types::kHidden);

}  // namespace gluepot::filter
