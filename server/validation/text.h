// The lengths and patterns of Glue's strings. All text is valid UTF-8.
#pragma once

#include <cstdint>

#include "absl/strings/string_view.h"
#include "gluepot/v1/rules.pb.h"

namespace gluepot::validation {

// In UTF-16 units, as Java counts: a character beyond U+FFFF counts twice.
int64_t TextLength(absl::string_view text);

bool MatchesPattern(v1::Rules::Pattern pattern, absl::string_view text);

struct PatternText {
  absl::string_view expression;  // As Glue's API model has it.
  absl::string_view demand;      // The same in words, to follow "must".
};

PatternText DescribePattern(v1::Rules::Pattern pattern);

}  // namespace gluepot::validation
