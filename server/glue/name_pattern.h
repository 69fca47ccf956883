#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace re2 {
class RE2;
}

namespace gluepot::glue {

// Matches whole names, ignoring case, in linear time.
class NamePattern {
 public:
  // Fails with Glue's InvalidInputException.
  static absl::StatusOr<NamePattern> FromRegex(absl::string_view regex);
  // GetTables' dialect: a regex in which a `*` that follows no `.` stands for any run. Empty matches every name.
  static absl::StatusOr<NamePattern> FromGlobOrRegex(absl::string_view pattern);

  bool Matches(const std::string& name) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace gluepot::glue
