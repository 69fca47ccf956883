// A table's versions: the current one, and those that UpdateTable archived.
#pragma once

#include "gluepot/v1/table_version.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"

namespace gluepot::glue {

// The gluepot.v1.Table of that VersionId, encoded.
absl::StatusOr<std::string> ReadVersion(const catalog::ReadTransaction& transaction, const catalog::Table& table,
                                        const std::string& id);

absl::StatusOr<catalog::Encoded<v1::GetTableVersionResponse>> GetTableVersion(const catalog::Call& call,
                                                                              v1::GetTableVersionRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetTableVersionsResponse>> GetTableVersions(const catalog::Call& call,
                                                                                v1::GetTableVersionsRequest& request);
absl::StatusOr<v1::DeleteTableVersionResponse> DeleteTableVersion(const catalog::Call& call,
                                                                  v1::DeleteTableVersionRequest& request);
absl::StatusOr<v1::BatchDeleteTableVersionResponse> BatchDeleteTableVersion(
    const catalog::Call& call, v1::BatchDeleteTableVersionRequest& request);

}  // namespace gluepot::glue
