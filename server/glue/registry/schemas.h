// The schemas of the Schema Registry.
#pragma once

#include "gluepot/v1/registry.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateSchemaResponse> CreateSchema(const catalog::Call& call, v1::CreateSchemaRequest& request);
absl::StatusOr<v1::GetSchemaResponse> GetSchema(const catalog::Call& call, v1::GetSchemaRequest& request);
absl::StatusOr<catalog::Encoded<v1::ListSchemasResponse>> ListSchemas(const catalog::Call& call,
                                                                      v1::ListSchemasRequest& request);
absl::StatusOr<v1::UpdateSchemaResponse> UpdateSchema(const catalog::Call& call, v1::UpdateSchemaRequest& request);
absl::StatusOr<v1::DeleteSchemaResponse> DeleteSchema(const catalog::Call& call, v1::DeleteSchemaRequest& request);

}  // namespace gluepot::glue
