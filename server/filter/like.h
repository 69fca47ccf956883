// SQL's LIKE: `%` is any run of characters, `_` is one code point, and nothing escapes them.
#pragma once

#include "absl/strings/string_view.h"

namespace gluepot::filter {

// Whether all of `text` fits `pattern`. Takes at most text.size() * pattern.size() steps, and does not allocate.
bool MatchesLike(absl::string_view pattern, absl::string_view text);

// What comes before the first wildcard.
inline absl::string_view LikePrefix(absl::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("%_"));
}

}  // namespace gluepot::filter
