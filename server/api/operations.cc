#include "server/api/operations.h"

#include <google/protobuf/descriptor.h>

#include <stdexcept>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/aids/faults/fault_control.h"
#include "server/aids/log/log_control.h"
#include "server/aids/policies/policy_control.h"
#include "server/api/backend.h"
#include "server/api/catalogs.h"
#include "server/api/sql.h"
#include "server/athena/operations.h"
#include "server/athena/resources.h"
#include "server/crawler/crawlers.h"
#include "server/crawler/schedules.h"
#include "server/fixtures/catalog_list.h"
#include "server/fixtures/export.h"
#include "server/fixtures/import.h"
#include "server/fixtures/import_files.h"
#include "server/fixtures/snapshots.h"
#include "server/glue/classifiers.h"
#include "server/glue/connections/connection_sources.h"
#include "server/glue/connections/connection_types.h"
#include "server/glue/connections/connections.h"
#include "server/glue/databases.h"
#include "server/glue/functions.h"
#include "server/glue/indexes.h"
#include "server/glue/object_kinds.h"
#include "server/glue/optimizers.h"
#include "server/glue/partition_reads.h"
#include "server/glue/partitions.h"
#include "server/glue/registry/ids.h"
#include "server/glue/registry/metadata.h"
#include "server/glue/registry/registries.h"
#include "server/glue/registry/schemas.h"
#include "server/glue/registry/versions.h"
#include "server/glue/root_catalog.h"
#include "server/glue/settings.h"
#include "server/glue/statistics.h"
#include "server/glue/table_reads.h"
#include "server/glue/table_search.h"
#include "server/glue/table_versions.h"
#include "server/glue/tables.h"
#include "server/glue/tags.h"
#include "server/lake/drift/drift.h"
#include "server/lake/explain/explain.h"
#include "server/lake/explain/explain_sql.h"
#include "server/lake/iceberg/open_table_format.h"
#include "server/lake/lint/lint.h"
#include "server/lake/manifest.h"
#include "server/lake/projected.h"
#include "server/lake/repair/repair.h"
#include "server/recovery/check.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

using catalog::kConnectionKind;
using catalog::kConnectionTypeKind;
using catalog::kCrawlerKind;
using catalog::Reply;
using enum aids::Scope;
using enum aids::Effect;

Reply ToReply(const pb::Message& response) { return {catalog::Serialize(response)}; }

Reply ToReply(Reply& reply) { return std::move(reply); }

template <class Response>
Reply ToReply(catalog::Encoded<Response>& response) {
  return {std::move(response.bytes)};
}

template <class Result, class Request, class... Parts>
Request RequestOf(Result (*handler)(const catalog::Call&, Request&, Parts&...));

// A handler names the parts of the backend that it needs after its request.
template <class Result, class Request, class... Parts>
absl::StatusOr<Reply> RunHandler(Result (*handler)(const catalog::Call&, Request&, Parts&...), Backend& backend,
                                 const catalog::Call& call, pb::Message& request) {
  ASSIGN_OR_RETURN(auto response,
                   handler(call, static_cast<Request&>(request), backend.Get<std::remove_const_t<Parts>>()...));
  return ToReply(response);
}

// A row that named no resource would let every policy allow its operation.
void CheckTraits(const aids::Traits& traits, const pb::Descriptor& request) {
  const bool names_one = aids::RequestField(request, traits.named_by).exists();
  const bool is_sound =
      traits.scope == kObject ? names_one && traits.kind != nullptr : names_one || traits.named_by.empty();
  if (!is_sound) throw std::logic_error(absl::StrCat("The row for ", request.name(), " has no sound named_by or kind"));
}

absl::string_view ProtoServiceOf(const std::optional<aids::Traits>& traits) {
  if (!traits) return "gluepot.v1.Admin";
  return traits->service == aids::kAthenaService ? "gluepot.athena_api.Athena" : "gluepot.v1.Glue";
}

// A request's name is its RPC's with "Request" added.
Operation MakeOperation(const pb::Message& request, std::optional<aids::Traits> traits, decltype(Operation::run) run) {
  const pb::Descriptor& type = *request.GetDescriptor();
  const pb::MethodDescriptor* method = pb::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrCat(ProtoServiceOf(traits), ".", absl::StripSuffix(type.name(), "Request")));
  if (method == nullptr) throw std::logic_error(absl::StrCat("The row for ", type.name(), " is of the wrong service"));
  if (traits) {
    CheckTraits(*traits, type);
    traits->operation = method->name();
  }
  return {method, &request, traits, aids::SubjectFields(type, traits ? &*traits : nullptr), aids::ItemErrors(*method),
          run};
}

template <auto kHandler>
Operation RowOf(const std::optional<aids::Traits>& traits) {
  return MakeOperation(decltype(RequestOf(kHandler))::default_instance(), traits,
                       [](Backend& backend, const catalog::Call& call, pb::Message& request) {
                         return RunHandler(kHandler, backend, call, request);
                       });
}

template <auto kHandler>
Operation Row(const aids::Traits& traits) {
  return RowOf<kHandler>(traits);
}

template <auto kHandler>
Operation RegistryRow(aids::Effect effect, absl::string_view quota = {}) {
  return Row<kHandler>({.scope = kLookedUp, .effect = effect, .quota = quota, .look_up = catalog::RegistryResources});
}

constexpr aids::Traits kReadsWorkGroup{.scope = kLookedUp, .effect = kReads, .look_up = athena::WorkGroupResources};
constexpr aids::Traits kReadsDataCatalog{.scope = kLookedUp, .effect = kReads, .look_up = athena::DataCatalogResources};

template <auto kHandler>
Operation AthenaRow(const RestRoute& route, aids::Traits traits) {
  traits.service = aids::kAthenaService;
  Operation operation = Row<kHandler>(traits);
  operation.route = route;
  return operation;
}

aids::Actions ReadsDefinition(const pb::Message& /*request*/) { return {"GetTable"}; }

aids::Actions ReadsPartitions(const pb::Message& /*request*/) { return {"GetTable", "GetPartitions"}; }

aids::Actions ReadsCrawler(const pb::Message& /*request*/) { return {"GetCrawler"}; }

aids::Actions RepairsPartitions(const pb::Message& request) {
  const auto& repair = static_cast<const v1::RepairTableRequest&>(request);
  aids::Actions actions = ReadsPartitions(request);
  if (repair.dry_run()) return actions;
  actions.emplace_back("BatchCreatePartition");
  if (repair.drop_missing()) actions.emplace_back("BatchDeletePartition");
  return actions;
}

template <auto kHandler>
Operation AdminRow(decltype(Operation::table_actions) table_actions = ReadsDefinition) {
  Operation operation = RowOf<kHandler>(std::nullopt);
  operation.table_actions = table_actions;
  return operation;
}

absl::StatusOr<v1::AddFaultResponse> AddFaultToAnyOperation(const catalog::Call& call, v1::AddFaultRequest& request,
                                                            aids::FaultBoard& board) {
  std::vector<aids::Strikable> strikable;
  for (const Operation& operation : Operations()) {
    const aids::SubjectFields& fields = operation.subject_fields;
    if (operation.traits) strikable.push_back({*operation.traits, fields.names_database(), fields.names_table()});
  }
  return aids::AddFault(call, request, board, strikable);
}

}  // namespace

absl::Span<const Operation> Operations() {
  static const std::vector<Operation> operations = {
      Row<catalog::CreateDatabase>(
          {.scope = kDatabase, .effect = kCommits, .named_by = "database_input.name", .quota = "DATABASE"}),
      Row<catalog::GetDatabase>({kDatabase, kReads, "name"}),
      Row<catalog::GetDatabases>({.scope = kCatalog, .effect = kReads, .listed = aids::Listed::kDatabases}),
      Row<catalog::UpdateDatabase>({kDatabase, kCommits, "name"}),
      Row<catalog::DeleteDatabase>({kDatabaseAndContents, kCommits, "name"}),

      Row<lake::CreateTable>({.scope = kTable, .effect = kCommits, .named_by = "table_input.name", .quota = "TABLE"}),
      Row<lake::GetTable>({kTable, kReads, "name"}),
      Row<catalog::GetTables>({.scope = kDatabase, .effect = kReads, .listed = aids::Listed::kTables}),
      Row<lake::UpdateTable>(
          {.scope = kTable, .effect = kCommits, .named_by = "table_input.name", .quota = "TABLE_VERSION"}),
      Row<catalog::DeleteTable>({kTable, kCommits, "name"}),

      Row<catalog::CreatePartition>({.scope = kTable, .effect = kWrites, .quota = "PARTITION"}),
      Row<catalog::GetPartition>({kTable, kReads}),
      Row<catalog::GetPartitions>({kTable, kReads}),
      Row<catalog::UpdatePartition>({kTable, kWrites}),
      Row<catalog::DeletePartition>({kTable, kWrites}),
      Row<catalog::BatchCreatePartition>(
          {.scope = kTable, .effect = kCommits, .quota = "PARTITION", .batches_partitions = true}),
      Row<catalog::BatchGetPartition>({kTable, kReads}),
      Row<catalog::BatchUpdatePartition>({kTable, kCommits}),
      Row<catalog::BatchDeletePartition>({kTable, kCommits}),

      // The AWS CDK grants UpdateTable as well to the role that creates and deletes its indexes.
      Row<catalog::CreatePartitionIndex>({.scope = kTable,
                                          .effect = kWrites,
                                          .action_too = "UpdateTable",
                                          .starts = aids::Starts::kIndex,
                                          .quota = "PARTITION_INDEX"}),
      Row<catalog::GetPartitionIndexes>({.scope = kTable, .effect = kReads, .order = aids::Order::kFixed}),
      Row<catalog::DeletePartitionIndex>({.scope = kTable, .effect = kWrites, .action_too = "UpdateTable"}),

      Row<catalog::GetTableVersion>({kTable, kReads}),
      Row<catalog::GetTableVersions>({.scope = kTable, .effect = kReads, .order = aids::Order::kFixed}),
      Row<catalog::DeleteTableVersion>({kTable, kWrites}),
      Row<catalog::BatchDeleteTableVersion>({kTable, kWrites}),

      Row<catalog::BatchDeleteTable>({kTable, kCommits, "tables_to_delete"}),
      Row<catalog::SearchTables>({.scope = kCatalog,
                                  .effect = kReads,
                                  .listed = aids::Listed::kTables,
                                  .order = aids::Order::kIfSortCriteria}),

      // Glue's API reference names these actions.
      Row<catalog::UpdateColumnStatisticsForTable>(
          {.scope = kTable, .effect = kWrites, .action_instead = "UpdateTable"}),
      Row<catalog::GetColumnStatisticsForTable>({.scope = kTable, .effect = kReads, .action_instead = "GetTable"}),
      Row<catalog::DeleteColumnStatisticsForTable>(
          {.scope = kTable, .effect = kWrites, .action_instead = "DeleteTable"}),
      Row<catalog::UpdateColumnStatisticsForPartition>(
          {.scope = kTable, .effect = kWrites, .action_instead = "UpdatePartition"}),
      Row<catalog::GetColumnStatisticsForPartition>(
          {.scope = kTable, .effect = kReads, .action_instead = "GetPartition"}),
      Row<catalog::DeleteColumnStatisticsForPartition>(
          {.scope = kTable, .effect = kWrites, .action_instead = "DeletePartition"}),

      Row<catalog::CreateUserDefinedFunction>(
          {.scope = kFunction, .effect = kWrites, .quota = "USER_DEFINED_FUNCTION"}),
      Row<catalog::GetUserDefinedFunction>({kFunction, kReads}),
      Row<catalog::UpdateUserDefinedFunction>({kFunction, kWrites}),
      Row<catalog::DeleteUserDefinedFunction>({kFunction, kWrites}),
      Row<catalog::GetUserDefinedFunctions>({.scope = kDatabase, .effect = kReads, .listed = aids::Listed::kFunctions}),

      Row<crawler::CreateCrawler>(
          {.scope = kObject, .effect = kWrites, .named_by = "name", .kind = &kCrawlerKind, .quota = "CRAWLER"}),
      Row<crawler::GetCrawler>({kObject, kReads, "name", &kCrawlerKind}),
      Row<crawler::GetCrawlers>({kEverything, kReads}),
      Row<crawler::ListCrawlers>({kEverything, kReads}),
      Row<crawler::BatchGetCrawlers>({kObject, kReads, "crawler_names", &kCrawlerKind}),
      Row<crawler::UpdateCrawler>({kObject, kWrites, "name", &kCrawlerKind}),
      Row<crawler::DeleteCrawler>({kObject, kWrites, "name", &kCrawlerKind}),
      Row<crawler::StartCrawler>({.scope = kObject,
                                  .effect = kWrites,
                                  .named_by = "name",
                                  .kind = &kCrawlerKind,
                                  .starts = aids::Starts::kCrawl}),
      Row<crawler::StopCrawler>({kObject, kWrites, "name", &kCrawlerKind}),
      Row<crawler::GetCrawlerMetrics>({kEverything, kReads}),
      Row<crawler::ListCrawls>({.scope = kObject,
                                .effect = kReads,
                                .named_by = "crawler_name",
                                .kind = &kCrawlerKind,
                                .order = aids::Order::kFixed}),
      Row<crawler::UpdateCrawlerSchedule>({kEverything, kWrites}),
      Row<crawler::StartCrawlerSchedule>({kEverything, kWrites}),
      Row<crawler::StopCrawlerSchedule>({kEverything, kWrites}),

      Row<catalog::CreateClassifier>({kEverything, kWrites}),
      Row<catalog::GetClassifier>({kEverything, kReads}),
      Row<catalog::GetClassifiers>({kEverything, kReads}),
      Row<catalog::UpdateClassifier>({kEverything, kWrites}),
      Row<catalog::DeleteClassifier>({kEverything, kWrites}),

      Row<catalog::TagResource>({kResourceArn, kWrites}),
      Row<catalog::UntagResource>({kResourceArn, kWrites}),
      Row<catalog::GetTags>({kResourceArn, kReads}),

      Row<catalog::CreateConnection>({.scope = kObject,
                                      .effect = kWrites,
                                      .named_by = "connection_input.name",
                                      .kind = &kConnectionKind,
                                      .quota = "CONNECTION"}),
      Row<catalog::GetConnection>({kObject, kReads, "name", &kConnectionKind}),
      Row<catalog::GetConnections>({.scope = kCatalog, .effect = kReads, .listed = aids::Listed::kConnections}),
      Row<catalog::UpdateConnection>({kObject, kWrites, "name", &kConnectionKind}),
      Row<catalog::DeleteConnection>({kObject, kWrites, "connection_name", &kConnectionKind}),
      Row<catalog::BatchDeleteConnection>({kObject, kWrites, "connection_name_list", &kConnectionKind}),
      Row<catalog::RegisterConnectionType>({.scope = kObject,
                                            .effect = kWrites,
                                            .named_by = "connection_type",
                                            .kind = &kConnectionTypeKind,
                                            .quota = "CONNECTION_TYPE"}),
      Row<catalog::DescribeConnectionType>({kObject, kReads, "connection_type", &kConnectionTypeKind}),
      Row<catalog::ListConnectionTypes>({kEverything, kReads}),
      Row<catalog::DeleteConnectionType>({kObject, kWrites, "connection_type", &kConnectionTypeKind}),
      Row<catalog::TestConnection>({.scope = kEverything, .effect = kReads, .quota = "CONNECTION_TEST"}),
      Row<catalog::ListEntities>({kObject, kReads, "connection_name", &kConnectionKind}),
      Row<catalog::DescribeEntity>({kObject, kReads, "connection_name", &kConnectionKind}),
      Row<catalog::GetEntityRecords>({kObject, kReads, "connection_name", &kConnectionKind}),

      RegistryRow<catalog::CreateRegistry>(kCommits, "REGISTRY"),
      RegistryRow<catalog::GetRegistry>(kReads),
      RegistryRow<catalog::ListRegistries>(kReads),
      RegistryRow<catalog::UpdateRegistry>(kCommits),
      RegistryRow<catalog::DeleteRegistry>(kCommits),
      RegistryRow<catalog::CreateSchema>(kCommits, "SCHEMA"),
      RegistryRow<catalog::GetSchema>(kReads),
      RegistryRow<catalog::ListSchemas>(kReads),
      RegistryRow<catalog::UpdateSchema>(kCommits),
      RegistryRow<catalog::DeleteSchema>(kCommits),
      RegistryRow<catalog::RegisterSchemaVersion>(kCommits, "SCHEMA_VERSION"),
      RegistryRow<catalog::GetSchemaVersion>(kReads),
      RegistryRow<catalog::GetSchemaByDefinition>(kReads),
      RegistryRow<catalog::ListSchemaVersions>(kReads),
      RegistryRow<catalog::DeleteSchemaVersions>(kCommits),
      RegistryRow<catalog::CheckSchemaVersionValidity>(kReads),
      RegistryRow<catalog::GetSchemaVersionsDiff>(kReads),
      RegistryRow<catalog::PutSchemaVersionMetadata>(kWrites, "SCHEMA_VERSION_METADATA"),
      RegistryRow<catalog::QuerySchemaVersionMetadata>(kReads),
      RegistryRow<catalog::RemoveSchemaVersionMetadata>(kWrites),

      Row<catalog::GetCatalog>({kCatalog, kReads}),
      Row<catalog::GetCatalogs>({kCatalog, kReads}),
      Row<catalog::CreateCatalog>({.scope = kCatalog, .effect = kCommits, .quota = "CATALOG"}),
      Row<catalog::UpdateCatalog>({kCatalog, kCommits}),
      Row<catalog::DeleteCatalog>({kCatalog, kCommits}),

      Row<catalog::CreateTableOptimizer>({kTable, kWrites}),
      Row<catalog::GetTableOptimizer>({kTable, kReads}),
      Row<catalog::UpdateTableOptimizer>({kTable, kCommits}),
      Row<catalog::DeleteTableOptimizer>({kTable, kWrites}),
      Row<catalog::BatchGetTableOptimizer>({kCatalog, kReads}),
      Row<catalog::ListTableOptimizerRuns>({kTable, kReads}),

      Row<catalog::PutResourcePolicy>({kCatalog, kWrites}),
      Row<catalog::GetResourcePolicy>({kCatalog, kReads}),
      Row<catalog::GetResourcePolicies>({kCatalog, kReads}),
      Row<catalog::DeleteResourcePolicy>({kCatalog, kWrites}),
      Row<catalog::PutDataCatalogEncryptionSettings>({kCatalog, kWrites}),
      Row<catalog::GetDataCatalogEncryptionSettings>({kCatalog, kReads}),
      Row<catalog::GetCatalogImportStatus>({kCatalog, kReads}),

      AthenaRow<athena::StartQueryExecution>(
          {"POST", "query-executions"},
          {.scope = kLookedUp, .effect = kWrites, .quota = "QUERY", .look_up = athena::WorkGroupResources}),
      AthenaRow<athena::GetQueryExecution>({"GET", "query-executions/{QueryExecutionId}"}, kReadsWorkGroup),
      AthenaRow<athena::BatchGetQueryExecution>({"POST", "batch-get-query-executions"}, kReadsWorkGroup),
      AthenaRow<athena::ListQueryExecutions>({"GET", "query-executions"}, kReadsWorkGroup),
      AthenaRow<athena::StopQueryExecution>(
          {"POST", "query-executions/{QueryExecutionId}/stop"},
          {.scope = kLookedUp, .effect = kWrites, .look_up = athena::WorkGroupResources}),
      AthenaRow<athena::GetQueryResults>({"GET", "query-executions/{QueryExecutionId}/results"}, kReadsWorkGroup),
      AthenaRow<athena::GetWorkGroup>({"GET", "workgroups/{WorkGroup}"}, kReadsWorkGroup),
      AthenaRow<athena::ListWorkGroups>({"GET", "workgroups"}, {kEverything, kReads}),
      AthenaRow<athena::ListDatabases>({"GET", "data-catalogs/{CatalogName}/databases"}, kReadsDataCatalog),
      AthenaRow<athena::GetDatabase>({"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}"},
                                     kReadsDataCatalog),
      AthenaRow<athena::ListTableMetadata>({"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables"},
                                           kReadsDataCatalog),
      AthenaRow<athena::GetTableMetadata>(
          {"GET", "data-catalogs/{CatalogName}/databases/{DatabaseName}/tables/{TableName}"}, kReadsDataCatalog),

      AdminRow<lake::DescribeIcebergTable>(),
      AdminRow<lake::ExplainPartitions>(ReadsPartitions),
      AdminRow<catalog::CheckCatalogs>(),

      AdminRow<lake::RepairTable>(RepairsPartitions),
      AdminRow<lake::ProjectPartitions>(),
      AdminRow<lake::ListDataFiles>(ReadsPartitions),
      AdminRow<lake::FindDrift>(ReadsPartitions),
      AdminRow<lake::LintTable>(ReadsPartitions),
      AdminRow<crawler::GetCrawlReport>(ReadsCrawler),

      AdminRow<RunSql>(),
      AdminRow<lake::ExplainSql>(ReadsPartitions),

      AdminRow<catalog::ListCatalogs>(),
      AdminRow<ResetCatalog>(),

      AdminRow<catalog::SaveSnapshot>(),
      AdminRow<RestoreSnapshot>(),
      AdminRow<catalog::ListSnapshots>(),
      AdminRow<catalog::DeleteSnapshot>(),

      AdminRow<AddFaultToAnyOperation>(),
      AdminRow<aids::ListFaults>(),
      AdminRow<aids::ClearFaults>(),
      AdminRow<aids::SetAwkward>(),

      AdminRow<aids::GetRequestLog>(ReadsPartitions),
      AdminRow<aids::ClearRequestLog>(),

      AdminRow<aids::SetAccessPolicy>(),
      AdminRow<aids::ClearAccessPolicy>(),
      AdminRow<aids::ListAccessPolicies>(),

      AdminRow<catalog::ExportCatalog>(),
      AdminRow<api::StageImport>(),
      AdminRow<FinishImport>(),
      AdminRow<catalog::AbandonImport>(),
  };
  return operations;
}

}  // namespace gluepot::api
