#include "server/crawler/glob.h"

#include <re2/re2.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gluepot::crawler {
namespace {

std::string ConsumeLiteral(absl::string_view& rest) {
  const std::string character(rest.substr(0, 1));
  rest.remove_prefix(character.size());
  return RE2::QuoteMeta(character);
}

// From after the `[`. If there is no `]`, the regular expression lacks it too.
std::string ConsumeSet(absl::string_view& rest) {
  std::string set = absl::ConsumePrefix(&rest, "!") ? "[^/" : "[";
  while (!rest.empty()) {
    if (absl::ConsumePrefix(&rest, "]")) return set + "]";
    set += absl::ConsumePrefix(&rest, "-") ? "-" : ConsumeLiteral(rest);
  }
  return set;
}

std::string ToRegex(absl::string_view rest) {
  std::string regex = "(?s)";
  bool in_group = false;
  while (!rest.empty()) {
    if (absl::ConsumePrefix(&rest, "**")) {
      regex += ".*";
    } else if (absl::ConsumePrefix(&rest, "*")) {
      regex += "[^/]*";
    } else if (absl::ConsumePrefix(&rest, "?")) {
      regex += "[^/]";
    } else if (absl::ConsumePrefix(&rest, "[")) {
      regex += ConsumeSet(rest);
    } else if (absl::ConsumePrefix(&rest, in_group ? "}" : "{")) {
      regex += in_group ? ")" : "(?:";
      in_group = !in_group;
    } else if (in_group && absl::ConsumePrefix(&rest, ",")) {
      regex += "|";
    } else {
      absl::ConsumePrefix(&rest, "\\");
      regex += ConsumeLiteral(rest);
    }
  }
  return regex;
}

}  // namespace

absl::StatusOr<Glob> Glob::Parse(const std::string& pattern) {
  Glob glob;
  glob.regex_ = std::make_shared<RE2>(ToRegex(pattern), RE2::Quiet);
  if (glob.regex_->ok()) return glob;
  return absl::InvalidArgumentError(absl::StrCat(
      "The exclusion '", pattern, "' is not a glob: a bracket or brace is not closed, or a range is reversed."));
}

bool Glob::Matches(const std::string& path) const { return RE2::FullMatch(path, *regex_); }

}  // namespace gluepot::crawler
