#include "server/aids/policies/pattern.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gluepot::aids {
namespace {

std::string AsGlob(absl::string_view text, bool is_literal) {
  if (is_literal) return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}});
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}});
}

// Only the last star ever needs to take more of the text. The fnmatch of macOS tries them all, and gives up past 64.
bool MatchesGlob(absl::string_view glob, absl::string_view text) {
  std::optional<absl::string_view> glob_after_star;
  absl::string_view text_after_star;
  while (!text.empty()) {
    if (absl::ConsumePrefix(&glob, "*")) {
      glob_after_star = glob;
      text_after_star = text;
      continue;
    }
    const bool is_escaped = absl::ConsumePrefix(&glob, "\\");
    if (!glob.empty() && (glob.front() == text.front() || (glob.front() == '?' && !is_escaped))) {
      glob.remove_prefix(1);
      text.remove_prefix(1);
    } else if (glob_after_star) {
      text_after_star.remove_prefix(1);
      glob = *glob_after_star;
      text = text_after_star;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == absl::string_view::npos;
}

}  // namespace

Truth Not(Truth a) {
  a.value = !a.value;
  return a;
}

Truth And(const Truth& a, const Truth& b) { return a.IsYes() || b.IsNo() ? b : a; }

Truth Or(const Truth& a, const Truth& b) { return a.IsNo() || b.IsYes() ? b : a; }

bool MatchesWildcards(absl::string_view pattern, const std::string& text) {
  return MatchesGlob(AsGlob(pattern, false), text);
}

std::optional<Pattern> Pattern::Parse(absl::string_view text, bool has_variables) {
  Pattern pattern;
  while (has_variables && absl::StrContains(text, "${")) {
    const size_t start = text.find("${");
    const size_t end = text.find('}', start);
    if (end == absl::string_view::npos) return std::nullopt;
    pattern.parts_.push_back({.text = std::string(text.substr(0, start))});
    const absl::string_view inside = text.substr(start + 2, end - start - 2);
    text.remove_prefix(end + 1);
    Part& part = pattern.parts_.emplace_back(Part{.text = std::string(inside), .is_literal = true});
    if (inside == "*" || inside == "?" || inside == "$") continue;
    const std::pair<absl::string_view, absl::string_view> halves = absl::StrSplit(inside, absl::MaxSplits(',', 1));
    part.key = absl::AsciiStrToLower(absl::StripAsciiWhitespace(halves.first));
    part.text = std::string(absl::StripSuffix(absl::StripPrefix(absl::StripAsciiWhitespace(halves.second), "'"), "'"));
    part.has_default = absl::StrContains(inside, ',');
    if (part.key.empty()) return std::nullopt;
  }
  pattern.parts_.push_back({.text = std::string(text)});
  return pattern;
}

// A variable that is not known becomes a wildcard, so a glob that does not match even then is a no.
Truth Pattern::Expand(bool as_glob, KeyLookup lookup, std::string& expanded) const {
  Truth whole{true};
  for (const Part& part : parts_) {
    const KeyValues values = part.key.empty() ? std::vector{part.text} : lookup(part.key);
    if (!values) {
      whole.unknown = part.key;
      expanded += '*';
      continue;
    }
    if (values->size() != 1 && !part.has_default) return {false};
    const std::string& text = values->size() == 1 ? values->front() : part.text;
    expanded += as_glob ? AsGlob(text, part.is_literal) : text;
  }
  return whole;
}

Truth Pattern::Matches(const std::string& text, KeyLookup lookup) const {
  std::string glob;
  const Truth expanded = Expand(/*as_glob=*/true, lookup, glob);
  return And(expanded, {MatchesGlob(glob, text)});
}

Truth Pattern::Satisfies(absl::FunctionRef<bool(const std::string&)> test, KeyLookup lookup) const {
  std::string text;
  const Truth expanded = Expand(/*as_glob=*/false, lookup, text);
  return expanded.IsYes() ? Truth{test(text)} : expanded;
}

}  // namespace gluepot::aids
