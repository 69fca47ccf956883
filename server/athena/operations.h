// The operations of Athena's API, whichever wire form brought them.
#pragma once

#include "gluepot/internal/athena.pb.h"
#include "proto/glue_error.h"
#include "server/api/api.h"

namespace gluepot::protocols {

// Each is an InvalidRequestException, with its name as the AthenaErrorCode.
inline constexpr Exception kAthenaInvalidInput{"INVALID_INPUT", absl::StatusCode::kInvalidArgument};
inline constexpr Exception kMalformedQuery{"MALFORMED_QUERY", absl::StatusCode::kInvalidArgument};
inline constexpr Exception kIdempotentMismatch{"IDEMPOTENT_PARAMETER_MISMATCH", absl::StatusCode::kInvalidArgument};
inline constexpr Exception kExecutionNotFound{"QUERY_EXECUTION_NOT_FOUND", absl::StatusCode::kNotFound};
inline constexpr Exception kInvalidExecutionState{"INVALID_QUERY_EXECUTION_STATE",
                                                  absl::StatusCode::kFailedPrecondition};

inline constexpr Exception kMetadataException{"MetadataException", absl::StatusCode::kFailedPrecondition};

// start.cc and executions.cc
absl::StatusOr<athena_api::StartQueryExecutionResponse> StartQueryExecution(
    const api::Invoker& call, const athena_api::StartQueryExecutionRequest& request);
absl::StatusOr<athena_api::GetQueryExecutionResponse> GetQueryExecution(const api::Invoker& call,
                                                                        const athena_api::ExecutionRequest& request);
absl::StatusOr<athena_api::BatchGetQueryExecutionResponse> BatchGetQueryExecution(
    const api::Invoker& call, const athena_api::BatchGetQueryExecutionRequest& request);
absl::StatusOr<athena_api::ListQueryExecutionsResponse> ListQueryExecutions(
    const api::Invoker& call, const athena_api::ListQueryExecutionsRequest& request);
absl::StatusOr<athena_api::StopQueryExecutionResponse> StopQueryExecution(const api::Invoker& call,
                                                                          const athena_api::ExecutionRequest& request);
absl::StatusOr<athena_api::GetQueryResultsResponse> GetQueryResults(const api::Invoker& call,
                                                                    const athena_api::GetQueryResultsRequest& request);

// work_groups.cc
inline constexpr const char* kPrimary = "primary";
// Empty stands for the primary one.
absl::Status CheckWorkGroup(absl::string_view name);
athena_api::EngineVersion EngineOfPrimary();
absl::StatusOr<athena_api::GetWorkGroupResponse> GetWorkGroup(const api::Invoker& call,
                                                              const athena_api::GetWorkGroupRequest& request);
absl::StatusOr<athena_api::ListWorkGroupsResponse> ListWorkGroups(const api::Invoker& call,
                                                                  const athena_api::ListWorkGroupsRequest& request);

// metadata.cc
absl::Status CheckDataCatalog(absl::string_view name);
absl::StatusOr<athena_api::GetDatabaseResponse> GetDatabase(const api::Invoker& call,
                                                            const athena_api::MetadataRequest& request);
absl::StatusOr<athena_api::ListDatabasesResponse> ListDatabases(const api::Invoker& call,
                                                                const athena_api::MetadataRequest& request);
absl::StatusOr<athena_api::GetTableMetadataResponse> GetTableMetadata(const api::Invoker& call,
                                                                      const athena_api::MetadataRequest& request);
absl::StatusOr<athena_api::ListTableMetadataResponse> ListTableMetadata(const api::Invoker& call,
                                                                        const athena_api::MetadataRequest& request);

}  // namespace gluepot::protocols
