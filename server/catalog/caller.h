#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace gluepot::catalog {

// Who makes a call, and so whose catalog it is for.
struct Caller {
  // Of `resource`, such as "table/sales/orders", in the caller's account and region.
  std::string ArnOf(absl::string_view service, absl::string_view resource) const;
  // The user of the access key if that has a policy, or else the account's root.
  std::string Arn() const { return ArnOf("iam", has_policy ? "user/" + access_key : "root"); }

  // Tells catalogs apart.
  std::string CatalogKey() const { return account + region; }

  std::string account = "123456789012";
  std::string region = "us-east-1";
  std::string access_key;  // As it was sent, which may be any bytes or none.
  bool has_policy = false;
  bool observer = false;    // Stays out of the request log, and meets no fault and no awkwardness.
  bool via_athena = false;  // Athena makes the call on its behalf.
};

}  // namespace gluepot::catalog
