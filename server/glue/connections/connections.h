// Connections. What they name is never contacted.
#pragma once

#include "gluepot/v1/connection.pb.h"
#include "server/catalog/catalog.h"
#include "server/glue/object_kinds.h"

namespace gluepot::glue {

using Connection = catalog::NamedObject<v1::Connection, kConnectionKind>;

absl::StatusOr<v1::CreateConnectionResponse> CreateConnection(const catalog::Call& call,
                                                              v1::CreateConnectionRequest& request);
absl::StatusOr<v1::GetConnectionResponse> GetConnection(const catalog::Call& call, v1::GetConnectionRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetConnectionsResponse>> GetConnections(const catalog::Call& call,
                                                                            v1::GetConnectionsRequest& request);
absl::StatusOr<v1::UpdateConnectionResponse> UpdateConnection(const catalog::Call& call,
                                                              v1::UpdateConnectionRequest& request);
absl::StatusOr<v1::DeleteConnectionResponse> DeleteConnection(const catalog::Call& call,
                                                              v1::DeleteConnectionRequest& request);
absl::StatusOr<v1::BatchDeleteConnectionResponse> BatchDeleteConnection(const catalog::Call& call,
                                                                        v1::BatchDeleteConnectionRequest& request);

// In the words of the calls that read one.
absl::StatusOr<Connection> RequireConnection(const catalog::ReadTransaction& transaction, const std::string& name);

}  // namespace gluepot::glue
