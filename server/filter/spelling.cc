#include "server/filter/spelling.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/filter/value.h"

namespace gluepot::filter {

std::string Shape(absl::string_view text) {
  std::string shape(text);
  std::ranges::replace_if(shape, absl::ascii_isdigit, '0');
  return shape;
}

bool LooksLikeDate(absl::string_view text) {
  std::string shape = Shape(text);
  if (shape == "00000000") {
    return ParseDate(absl::StrCat(text.substr(0, 4), "-", text.substr(4, 2), "-", text.substr(6))).has_value();
  }
  std::ranges::replace_if(shape, [](char c) { return c == '/' || c == '.' || c == '_'; }, '-');
  return absl::StartsWith(shape, "0000-0") || shape == "00-00-0000" || shape == "0-00-0000" || shape == "00-0-0000" ||
         shape == "0-0-0000";
}

}  // namespace gluepot::filter
