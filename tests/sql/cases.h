// Tables of cases: SQL goes in, and what it became is printed on one line.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"

namespace gluepot::sql {

struct Case {
  std::string text;
  std::string printed;
};

inline void ExpectPrinted(absl::FunctionRef<std::string(const std::string&)> print, std::initializer_list<Case> cases) {
  for (const auto& [text, printed] : cases) EXPECT_EQ(print(text), printed) << text.substr(0, 200);
}

// The message, and the hint in brackets.
inline std::string PrintError(const absl::Status& error) {
  const std::string hint = Hint(error);
  return hint.empty() ? std::string(error.message()) : absl::StrCat(error.message(), " [", hint, "]");
}

}  // namespace gluepot::sql
