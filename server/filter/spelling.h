// How values in a text key are spelled.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace gluepot::filter {

// The text with every digit as 0.
std::string Shape(absl::string_view text);

// A year and month with a separator, a day and month before a year, or yyyyMMdd.
bool LooksLikeDate(absl::string_view text);

}  // namespace gluepot::filter
