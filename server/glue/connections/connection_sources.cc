#include "server/glue/connections/connection_sources.h"

#include "server/catalog/errors.h"
#include "server/glue/connections/connection_definition.h"
#include "server/glue/connections/connection_types.h"
#include "server/glue/connections/connections.h"

namespace gluepot::glue {
namespace {

absl::Status NeverContacted() {
  return GlueError(kNotImplemented, "gluepot never contacts what a connection names",
                   "It cannot test a connection, or read entities. Stub this call.");
}

template <class Request>
absl::Status RefuseEntities(const catalog::Call& call, const Request& request) {
  if (request.has_next_token())
    return catalog::InvalidToken("gluepot reads no entities, so it gave out no token for them.");
  if (!request.has_connection_name()) {
    return GlueError(kInvalidInput, "Entities without a ConnectionName are not supported by gluepot.");
  }
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  RETURN_IF_ERROR(RequireConnection(transaction, request.connection_name()).status());
  return NeverContacted();
}

}  // namespace

absl::StatusOr<v1::TestConnectionResponse> TestConnection(const catalog::Call& call,
                                                          v1::TestConnectionRequest& request) {
  if (request.has_connection_name() == request.has_test_connection_input()) {
    return GlueError(kInvalidInput, "Give either ConnectionName or TestConnectionInput");
  }
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  if (request.has_connection_name()) {
    ASSIGN_OR_RETURN(const Connection connection, RequireConnection(transaction, request.connection_name()));
    if (connection.definition.connection_schema_version() > 1) return NeverContacted();
    return GlueError(kValidation, "This operation is only supported for the Unified Connections");
  }
  const v1::TestConnectionInput& input = request.test_connection_input();
  RETURN_IF_ERROR(CheckConnectionType(transaction, input.connection_type()));
  RETURN_IF_ERROR(CheckAuthentication(input.authentication_configuration()));
  if (ConnectionSchemaVersion(input.connection_type(), input.has_authentication_configuration()) > 1) {
    return NeverContacted();
  }
  return GlueError(kValidation, "TestConnection is only supported for the Unified Connections");
}

absl::StatusOr<v1::ListEntitiesResponse> ListEntities(const catalog::Call& call, v1::ListEntitiesRequest& request) {
  return RefuseEntities(call, request);
}

absl::StatusOr<v1::DescribeEntityResponse> DescribeEntity(const catalog::Call& call,
                                                          v1::DescribeEntityRequest& request) {
  return RefuseEntities(call, request);
}

absl::StatusOr<v1::GetEntityRecordsResponse> GetEntityRecords(const catalog::Call& call,
                                                              v1::GetEntityRecordsRequest& request) {
  return RefuseEntities(call, request);
}

}  // namespace gluepot::glue
