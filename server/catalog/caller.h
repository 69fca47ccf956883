#pragma once

#include <string>

namespace gluepot::catalog {

// Whose catalog a call is for.
struct Caller {
  std::string Arn() const { return "arn:aws:iam::" + account + ":root"; }

  std::string account = "123456789012";
  std::string region = "us-east-1";
};

}  // namespace gluepot::catalog
