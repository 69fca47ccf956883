// The versions of a schema.
#pragma once

#include "gluepot/v1/registry.pb.h"
#include "gluepot/v1/schema_failure.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/reply.h"

namespace gluepot::glue {

absl::StatusOr<catalog::Reply> RegisterSchemaVersion(const catalog::Call& call,
                                                     v1::RegisterSchemaVersionRequest& request);
absl::StatusOr<v1::GetSchemaVersionResponse> GetSchemaVersion(const catalog::Call& call,
                                                              v1::GetSchemaVersionRequest& request);
absl::StatusOr<v1::ExplainSchemaVersionResponse> ExplainSchemaVersion(const catalog::Call& call,
                                                                      v1::ExplainSchemaVersionRequest& request);
absl::StatusOr<v1::GetSchemaByDefinitionResponse> GetSchemaByDefinition(const catalog::Call& call,
                                                                        v1::GetSchemaByDefinitionRequest& request);
absl::StatusOr<catalog::Encoded<v1::ListSchemaVersionsResponse>> ListSchemaVersions(
    const catalog::Call& call, v1::ListSchemaVersionsRequest& request);
absl::StatusOr<v1::DeleteSchemaVersionsResponse> DeleteSchemaVersions(const catalog::Call& call,
                                                                      v1::DeleteSchemaVersionsRequest& request);
absl::StatusOr<v1::CheckSchemaVersionValidityResponse> CheckSchemaVersionValidity(
    const catalog::Call& call, v1::CheckSchemaVersionValidityRequest& request);
absl::StatusOr<v1::GetSchemaVersionsDiffResponse> GetSchemaVersionsDiff(const catalog::Call& call,
                                                                        v1::GetSchemaVersionsDiffRequest& request);

}  // namespace gluepot::glue
