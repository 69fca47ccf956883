#include "server/glue/connections/connections.h"

#include <set>

#include "absl/algorithm/container.h"
#include "server/catalog/errors.h"
#include "server/glue/connections/connection_definition.h"
#include "server/glue/connections/connection_secrets.h"
#include "server/glue/connections/connection_types.h"
#include "server/glue/tags.h"

namespace gluepot::glue {
namespace {

constexpr absl::string_view kConnectionNamesHint = "GetConnections lists the names, in which case matters.";

absl::StatusOr<v1::Connection> StorableConnection(const catalog::ReadTransaction& transaction,
                                                  const v1::ConnectionInput& input) {
  RETURN_IF_ERROR(CheckConnectionType(transaction, input.connection_type()));
  ASSIGN_OR_RETURN(v1::Connection connection, DefineConnection(input));
  ASSIGN_OR_RETURN(const PasswordSetting passwords, PasswordSetting::Read(transaction));
  RETURN_IF_ERROR(passwords.Check(connection));
  return connection;
}

bool PassesFilter(const v1::Connection& connection, const v1::GetConnectionsFilter& filter) {
  const auto is_met = [&](const std::string& criterion) {
    return absl::c_linear_search(connection.match_criteria(), criterion);
  };
  return (!filter.has_connection_type() || filter.connection_type() == connection.connection_type()) &&
         (!filter.has_connection_schema_version() ||
          filter.connection_schema_version() == connection.connection_schema_version()) &&
         absl::c_all_of(filter.match_criteria(), is_met);
}

}  // namespace

absl::StatusOr<Connection> RequireConnection(const catalog::ReadTransaction& transaction, const std::string& name) {
  ASSIGN_OR_RETURN(std::optional<Connection> connection, Connection::Find(transaction, name));
  if (connection) return *std::move(connection);
  return GlueError(
      kEntityNotFound,
      absl::StrCat("Connection with name ", name, " in account ", transaction.caller().account, " is not found"),
      kConnectionNamesHint);
}

absl::StatusOr<v1::CreateConnectionResponse> CreateConnection(const catalog::Call& call,
                                                              v1::CreateConnectionRequest& request) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  Connection connection;
  ASSIGN_OR_RETURN(connection.definition, StorableConnection(transaction, request.connection_input()));
  RETURN_IF_ERROR(AddTags(request.tags(), *connection.record.mutable_tags()));
  const std::string& name = connection.definition.name();
  ASSIGN_OR_RETURN(const auto existing, kConnectionKind.Find(transaction, name));
  if (existing) {
    return GlueError(kAlreadyExists, "Connection already exists: " + name, "UpdateConnection replaces it.");
  }
  connection.Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  v1::CreateConnectionResponse response;
  response.set_create_connection_status("READY");
  return response;
}

absl::StatusOr<v1::GetConnectionResponse> GetConnection(const catalog::Call& call, v1::GetConnectionRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(Connection connection, RequireConnection(transaction, request.name()));
  ASSIGN_OR_RETURN(const PasswordSetting passwords, PasswordSetting::Read(transaction));
  if (request.hide_password()) HidePasswords(connection.definition);
  RETURN_IF_ERROR(passwords.Check(connection.definition));
  v1::GetConnectionResponse response;
  *response.mutable_connection() = std::move(connection.definition);
  return response;
}

absl::StatusOr<catalog::Encoded<v1::GetConnectionsResponse>> GetConnections(const catalog::Call& call,
                                                                            v1::GetConnectionsRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  if (request.filter().has_connection_type()) {
    RETURN_IF_ERROR(CheckConnectionTypeName(request.filter().connection_type()));
  }
  ASSIGN_OR_RETURN(const PasswordSetting passwords, PasswordSetting::Read(transaction));
  const auto select = [&](Connection connection) -> catalog::Item {
    if (!PassesFilter(connection.definition, request.filter())) return std::nullopt;
    if (request.hide_password()) HidePasswords(connection.definition);
    RETURN_IF_ERROR(passwords.Check(connection.definition));
    return catalog::Serialize(connection.definition);
  };
  catalog::PageBuilder page(v1::GetConnectionsResponse::kConnectionListFieldNumber, catalog::PageSize(request));
  ASSIGN_OR_RETURN(const std::string token, Connection::List(transaction, catalog::Serialize(request.filter()),
                                                             request.next_token(), select, page));
  return page.Finish<v1::GetConnectionsResponse>(token);
}

absl::StatusOr<v1::UpdateConnectionResponse> UpdateConnection(const catalog::Call& call,
                                                              v1::UpdateConnectionRequest& request) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(Connection connection, Connection::Require(transaction, request.name()));
  if (request.connection_input().name() != request.name()) {
    return GlueError(kInvalidInput, "A connection cannot be renamed", "Make ConnectionInput.Name the same as Name.");
  }
  const double created = connection.definition.creation_time();
  ASSIGN_OR_RETURN(connection.definition, StorableConnection(transaction, request.connection_input()));
  connection.definition.set_creation_time(created);
  connection.Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  return v1::UpdateConnectionResponse();
}

absl::StatusOr<v1::DeleteConnectionResponse> DeleteConnection(const catalog::Call& call,
                                                              v1::DeleteConnectionRequest& request) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(const auto existing, kConnectionKind.Find(transaction, request.connection_name()));
  if (!existing) return GlueError(kEntityNotFound, "Connection not found", kConnectionNamesHint);
  kConnectionKind.Delete(transaction, request.connection_name());
  RETURN_IF_ERROR(transaction.Commit());
  return v1::DeleteConnectionResponse();
}

absl::StatusOr<v1::BatchDeleteConnectionResponse> BatchDeleteConnection(const catalog::Call& call,
                                                                        v1::BatchDeleteConnectionRequest& request) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  v1::BatchDeleteConnectionResponse response;
  std::set<absl::string_view> seen;
  for (const std::string& name : request.connection_name_list()) {
    if (!seen.insert(name).second) continue;
    ASSIGN_OR_RETURN(const auto existing, kConnectionKind.Find(transaction, name));
    if (existing) {
      kConnectionKind.Delete(transaction, name);
      response.add_succeeded(name);
    } else {
      v1::ErrorDetail& error = (*response.mutable_errors())[name];
      error.set_error_code("InternalException");
      error.set_error_message("Connection not found " + name);
    }
  }
  RETURN_IF_ERROR(transaction.Commit());
  return response;
}

}  // namespace gluepot::glue
