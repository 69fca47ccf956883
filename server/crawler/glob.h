// An S3 target's Exclusions.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace re2 {
class RE2;
}

namespace gluepot::crawler {

// `*` and `?` stay within one name, and `**` crosses folders. There are also [a-z], [!a-z], {this,that} and `\`.
class Glob {
 public:
  static absl::StatusOr<Glob> Parse(const std::string& pattern);

  bool Matches(const std::string& path) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace gluepot::crawler
