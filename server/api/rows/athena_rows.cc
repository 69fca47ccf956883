#include "server/api/rows/row.h"
#include "server/athena/objects/operations.h"
#include "server/athena/objects/resources.h"
#include "server/athena/operations.h"
#include "server/glue/object_kinds.h"

namespace gluepot::api {
namespace {

using enum calls::Scope;
using enum calls::Effect;

constexpr calls::Traits kReadsExecution{
    .scope = kLookedUp, .effect = kReads, .look_up = athena::ResourcesLeftToHandler};
constexpr calls::Traits kReadsWorkGroup{.scope = kLookedUp, .effect = kReads, .look_up = athena::WorkGroupResources};
constexpr calls::Traits kWritesWorkGroup{.scope = kLookedUp, .effect = kWrites, .look_up = athena::WorkGroupResources};

constexpr calls::Traits OnNamedQueries(calls::Effect effect) {
  return {.scope = kLookedUp, .effect = effect, .look_up = athena::NamedQueryResources};
}

constexpr calls::Traits OnDataCatalog(calls::Effect effect) {
  return {.scope = kLookedUp, .effect = effect, .look_up = athena::DataCatalogResources};
}

constexpr calls::Traits OnAthenaArn(calls::Effect effect) {
  return {.scope = kLookedUp, .effect = effect, .look_up = athena::TaggedResources};
}

template <auto kHandler>
Operation AthenaRow(const RestRoute& route, calls::Traits traits) {
  traits.service = calls::kAthenaService;
  Operation operation = Row<kHandler>(traits);
  operation.route = route;
  return operation;
}

}  // namespace

std::vector<Operation> AthenaRows() {
  return {
      AthenaRow<athena::StartQueryExecution>(
          {"POST", "query-executions"},
          {.scope = kLookedUp, .effect = kWrites, .quota = "QUERY", .look_up = athena::WorkGroupResources}),
      AthenaRow<athena::GetQueryExecution>({"GET", "query-executions/{QueryExecutionId}"}, kReadsExecution),
      AthenaRow<athena::BatchGetQueryExecution>({"POST", "batch-get-query-executions"}, kReadsExecution),
      AthenaRow<athena::ListQueryExecutions>({"GET", "query-executions"}, kReadsWorkGroup),
      AthenaRow<athena::StopQueryExecution>(
          {"POST", "query-executions/{QueryExecutionId}/stop"},
          {.scope = kLookedUp, .effect = kWrites, .look_up = athena::ResourcesLeftToHandler}),
      AthenaRow<athena::GetQueryRuntimeStatistics>({"GET", "query-executions/{QueryExecutionId}/runtime-statistics"},
                                                   kReadsExecution),
      AthenaRow<athena::GetQueryResults>({"GET", "query-executions/{QueryExecutionId}/results"}, kReadsExecution),

      AthenaRow<athena::CreateWorkGroup>({"POST", "workgroups"}, {kObject, kWrites, "name", &glue::kWorkGroupKind}),
      AthenaRow<athena::GetWorkGroup>({"GET", "workgroups/{WorkGroup}"}, kReadsWorkGroup),
      AthenaRow<athena::UpdateWorkGroup>({"PATCH", "workgroups/{WorkGroup}"}, kWritesWorkGroup),
      AthenaRow<athena::DeleteWorkGroup>({"DELETE", "workgroups/{WorkGroup}"}, kWritesWorkGroup),
      AthenaRow<athena::ListWorkGroups>({"GET", "workgroups"}, {kEverything, kReads}),
      AthenaRow<athena::ListEngineVersions>({"GET", "engine-versions"}, {kEverything, kReads}),
      AthenaRow<athena::CreateNamedQuery>({"POST", "named-queries"}, kWritesWorkGroup),
      AthenaRow<athena::GetNamedQuery>({"GET", "named-queries/{NamedQueryId}"}, OnNamedQueries(kReads)),
      AthenaRow<athena::BatchGetNamedQuery>({"POST", "batch-get-named-queries"}, OnNamedQueries(kReads)),
      AthenaRow<athena::UpdateNamedQuery>({"PATCH", "named-queries/{NamedQueryId}"}, OnNamedQueries(kWrites)),
      AthenaRow<athena::DeleteNamedQuery>({"DELETE", "named-queries/{NamedQueryId}"}, OnNamedQueries(kWrites)),
      AthenaRow<athena::ListNamedQueries>({"GET", "named-queries"}, kReadsWorkGroup),
      AthenaRow<athena::CreatePreparedStatement>({"POST", "workgroups/{WorkGroup}/prepared-statements"},
                                                 kWritesWorkGroup),
      AthenaRow<athena::GetPreparedStatement>({"GET", "workgroups/{WorkGroup}/prepared-statements/{StatementName}"},
                                              kReadsWorkGroup),
      AthenaRow<athena::BatchGetPreparedStatement>({"POST", "workgroups/{WorkGroup}/batch-get-prepared-statements"},
                                                   kReadsWorkGroup),
      AthenaRow<athena::UpdatePreparedStatement>(
          {"PATCH", "workgroups/{WorkGroup}/prepared-statements/{StatementName}"}, kWritesWorkGroup),
      AthenaRow<athena::DeletePreparedStatement>(
          {"DELETE", "workgroups/{WorkGroup}/prepared-statements/{StatementName}"}, kWritesWorkGroup),
      AthenaRow<athena::ListPreparedStatements>({"GET", "workgroups/{WorkGroup}/prepared-statements"}, kReadsWorkGroup),
      AthenaRow<athena::CreateDataCatalog>({"POST", "data-catalogs"}, OnDataCatalog(kWrites)),
      AthenaRow<athena::GetDataCatalog>({"GET", "data-catalogs/{Name}"}, OnDataCatalog(kReads)),
      AthenaRow<athena::UpdateDataCatalog>({"PATCH", "data-catalogs/{Name}"}, OnDataCatalog(kWrites)),
      AthenaRow<athena::DeleteDataCatalog>({"DELETE", "data-catalogs/{Name}"}, OnDataCatalog(kWrites)),
      AthenaRow<athena::ListDataCatalogs>({"GET", "data-catalogs"}, {kEverything, kReads}),
      AthenaRow<athena::TagResource>({"POST", "tags/{ResourceARN}"}, OnAthenaArn(kWrites)),
      AthenaRow<athena::UntagResource>({"DELETE", "tags/{ResourceARN}"}, OnAthenaArn(kWrites)),
      AthenaRow<athena::ListTagsForResource>({"GET", "tags/{ResourceARN}"}, OnAthenaArn(kReads)),
      AthenaRow<athena::ListDatabases>({"GET", "data-catalogs/{CatalogName}/databases"}, OnDataCatalog(kReads)),
      AthenaRow<athena::GetDatabase>({"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}"},
                                     OnDataCatalog(kReads)),
      AthenaRow<athena::ListTableMetadata>({"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables"},
                                           OnDataCatalog(kReads)),
      AthenaRow<athena::GetTableMetadata>(
          {"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables/{TableName}"}, OnDataCatalog(kReads)),
  };
}

}  // namespace gluepot::api
