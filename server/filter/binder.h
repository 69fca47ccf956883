#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "server/filter/parser.h"
#include "server/filter/predicate.h"

namespace gluepot::filter {

// Resolves the names in `syntax`, which was parsed from `expression`, and converts each literal to its key's type.
absl::StatusOr<Predicate> Bind(absl::string_view expression, const Syntax& syntax, absl::Span<const Key> keys);

}  // namespace gluepot::filter
