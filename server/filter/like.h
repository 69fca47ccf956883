// SQL's LIKE: `%` is any run of characters, `_` is one code point, and nothing escapes them. All text is UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace gluepot::filter {

// Immutable and thread-safe.
class LikePattern {
 public:
  explicit LikePattern(absl::string_view pattern);

  // Whether all of `text` fits. It never backtracks: a byte of text costs at most one step for each 64 bytes of
  // pattern. Does not allocate for any pattern that fits in a request.
  bool Matches(absl::string_view text) const;

 private:
  // What the pattern asks of the text between its plain prefix and its plain suffix.
  enum class Middle { kNothing, kAnything, kContains, kAutomaton };

  // 64 states of the automaton, as sets. In state n the text so far fits the middle up to its nth byte that is not `%`.
  struct States {
    uint64_t entered_by[256] = {};
    uint64_t kept_by_any_byte = 0;      // Those before a `%`.
    uint64_t kept_by_continuation = 0;  // Those, and the ones after a `_`.
  };

  void BuildAutomaton(absl::string_view middle);
  bool RunAutomaton(absl::string_view text) const;

  std::string prefix_;
  std::string suffix_;
  Middle middle_ = Middle::kNothing;
  std::string contained_;
  std::vector<States> states_;
  size_t last_state_ = 0;
};

// What comes before the first wildcard.
inline absl::string_view LikePrefix(absl::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("%_"));
}

}  // namespace gluepot::filter
