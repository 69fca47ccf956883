// The calls that would reach what a connection names. Each refuses as Glue does, and else as not implemented.
#pragma once

#include "gluepot/v1/connection_source.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::TestConnectionResponse> TestConnection(const catalog::Call& call,
                                                          v1::TestConnectionRequest& request);
absl::StatusOr<v1::ListEntitiesResponse> ListEntities(const catalog::Call& call, v1::ListEntitiesRequest& request);
absl::StatusOr<v1::DescribeEntityResponse> DescribeEntity(const catalog::Call& call,
                                                          v1::DescribeEntityRequest& request);
absl::StatusOr<v1::GetEntityRecordsResponse> GetEntityRecords(const catalog::Call& call,
                                                              v1::GetEntityRecordsRequest& request);

}  // namespace gluepot::glue
