#pragma once

#include <string>

namespace gluepot::catalog {

// Who makes a call, and so whose catalog it is for.
struct Caller {
  std::string Arn() const { return "arn:aws:iam::" + account + ":root"; }

  // Tells catalogs apart.
  std::string CatalogKey() const { return account + region; }

  std::string account = "123456789012";
  std::string region = "us-east-1";
  std::string access_key;  // As it was sent, which may be any bytes or none.
  bool observer = false;   // Stays out of the request log, and meets no fault and no awkwardness.
};

}  // namespace gluepot::catalog
