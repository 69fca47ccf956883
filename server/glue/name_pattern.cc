#include "server/glue/name_pattern.h"

#include <re2/re2.h>

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"

namespace gluepot::glue {

absl::StatusOr<NamePattern> NamePattern::FromRegex(absl::string_view regex) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  NamePattern pattern;
  pattern.regex_ = std::make_shared<const RE2>(std::string(regex), options);
  if (pattern.regex_->ok()) return pattern;
  return GlueError(kInvalidInput,
                   absl::StrCat("Invalid pattern syntax: error parsing regexp: ", pattern.regex_->error()),
                   "The pattern is an RE2 regular expression over the whole name; .* matches every name.");
}

absl::StatusOr<NamePattern> NamePattern::FromGlobOrRegex(absl::string_view pattern) {
  if (pattern.empty()) return NamePattern();
  std::string regex;
  for (const char c : pattern) {
    if (c == '*' && !regex.ends_with('.') && !regex.ends_with('\\')) regex.push_back('.');
    regex.push_back(c);
  }
  return FromRegex(regex);
}

bool NamePattern::Matches(const std::string& name) const { return regex_ == nullptr || RE2::FullMatch(name, *regex_); }

}  // namespace gluepot::glue
