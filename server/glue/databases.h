#pragma once

#include "gluepot/v1/database.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateDatabaseResponse> CreateDatabase(const catalog::Call& call,
                                                          v1::CreateDatabaseRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetDatabaseResponse>> GetDatabase(const catalog::Call& call,
                                                                      v1::GetDatabaseRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetDatabasesResponse>> GetDatabases(const catalog::Call& call,
                                                                        v1::GetDatabasesRequest& request);
absl::StatusOr<v1::UpdateDatabaseResponse> UpdateDatabase(const catalog::Call& call,
                                                          v1::UpdateDatabaseRequest& request);
absl::StatusOr<v1::DeleteDatabaseResponse> DeleteDatabase(const catalog::Call& call,
                                                          v1::DeleteDatabaseRequest& request);

// UpdateDatabase of what the database then is.
absl::Status EditDatabase(const catalog::Call& call, absl::string_view name,
                          absl::FunctionRef<void(v1::DatabaseInput&)> edit);
// Checks and deletes under one lock. If the database is not empty, it fails with `refuse` of "tables" or "functions".
absl::Status DeleteEmptyDatabase(const catalog::Call& call, absl::string_view name,
                                 absl::FunctionRef<absl::Status(absl::string_view contents)> refuse);

// CreateDatabase as one step of a transaction that writes the catalog.
absl::StatusOr<catalog::Database> AddDatabase(catalog::Transaction& transaction,
                                              const v1::CreateDatabaseRequest& request);

// The database as it is stored and sent.
absl::StatusOr<std::string> DefineDatabase(const catalog::Caller& caller, const v1::DatabaseInput& input,
                                           double create_time);

}  // namespace gluepot::glue
