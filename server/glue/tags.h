// Tags, which are kept in the record of what they are on.
#pragma once

#include "gluepot/v1/tag.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::TagResourceResponse> TagResource(const catalog::Call& call, v1::TagResourceRequest& request);
absl::StatusOr<v1::UntagResourceResponse> UntagResource(const catalog::Call& call, v1::UntagResourceRequest& request);
absl::StatusOr<v1::GetTagsResponse> GetTags(const catalog::Call& call, v1::GetTagsRequest& request);

using Tags = google::protobuf::Map<std::string, std::string>;

// Refuses a reserved key, and more tags than a resource may have.
absl::Status AddTags(const Tags& added, Tags& tags);

}  // namespace gluepot::glue
