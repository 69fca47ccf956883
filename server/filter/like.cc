#include "server/filter/like.h"

#include "server/filter/text.h"

namespace gluepot::filter {

// After a mismatch only the latest `%` has to take more text: whatever an earlier one could take, it can too.
bool MatchesLike(absl::string_view pattern, absl::string_view text) {
  size_t in_pattern = 0;
  size_t in_text = 0;
  size_t after_percent = 0;  // In the pattern; 0 until there is one.
  size_t percent_end = 0;    // In the text.
  while (in_text < text.size()) {
    const bool has_pattern = in_pattern < pattern.size();
    if (has_pattern && pattern[in_pattern] == '%') {
      after_percent = ++in_pattern;
      if (after_percent == pattern.size()) return true;
      percent_end = in_text;
    } else if (has_pattern && pattern[in_pattern] == '_') {
      ++in_pattern;
      in_text = NextCodePoint(text, in_text);
    } else if (has_pattern && pattern[in_pattern] == text[in_text]) {
      ++in_pattern;
      ++in_text;
    } else if (after_percent != 0) {
      in_pattern = after_percent;
      in_text = percent_end = NextCodePoint(text, percent_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == absl::string_view::npos;
}

}  // namespace gluepot::filter
