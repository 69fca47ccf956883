// The pairs of keys and values on a schema's version.
#pragma once

#include "gluepot/v1/registry.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::PutSchemaVersionMetadataResponse> PutSchemaVersionMetadata(
    const catalog::Call& call, v1::PutSchemaVersionMetadataRequest& request);
absl::StatusOr<catalog::Encoded<v1::QuerySchemaVersionMetadataResponse>> QuerySchemaVersionMetadata(
    const catalog::Call& call, v1::QuerySchemaVersionMetadataRequest& request);
absl::StatusOr<v1::RemoveSchemaVersionMetadataResponse> RemoveSchemaVersionMetadata(
    const catalog::Call& call, v1::RemoveSchemaVersionMetadataRequest& request);

}  // namespace gluepot::glue
