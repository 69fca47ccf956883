// What a policy's conditions and variables can know of one call.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "server/aids/policies/access_policy.h"
#include "server/catalog/caller.h"

namespace gluepot::catalog {
struct ObjectKind;
}

namespace gluepot::aids {

using TagMap = std::map<std::string, std::string>;

struct CallFacts {
  // For KeyLookup. `resource` is the end of a Glue ARN of `owner`'s, or empty for a role that is passed.
  absl::StatusOr<KeyValues> ValuesOf(const std::string& key, const catalog::Caller& owner,
                                     absl::string_view resource) const;

  const AccessPolicy& policy;
  std::string region;  // That the call was sent to.
  bool via_athena = false;
  absl::Time time;
  TagMap request_tags;
  std::vector<std::string> tag_keys;                   // Of the tags that it adds or removes.
  absl::Span<const catalog::ObjectKind* const> kinds;  // All of them.
  std::function<absl::StatusOr<TagMap>(const catalog::Caller& owner, absl::string_view resource)> tags_of;
};

}  // namespace gluepot::aids
