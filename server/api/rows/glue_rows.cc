#include "server/api/catalogs.h"
#include "server/api/rows/row.h"
#include "server/crawler/crawlers.h"
#include "server/crawler/schedules.h"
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
#include "server/table_formats/open_table_format.h"

namespace gluepot::api {
namespace {

using glue::kConnectionKind;
using glue::kConnectionTypeKind;
using glue::kCrawlerKind;
using enum calls::Scope;
using enum calls::Effect;
using calls::Deletes;

template <auto kHandler>
Operation RegistryRow(calls::Effect effect, absl::string_view quota = {}) {
  return Row<kHandler>({.scope = kLookedUp, .effect = effect, .quota = quota, .look_up = glue::RegistryResources});
}

}  // namespace

std::vector<Operation> GlueRows() {
  return {
      Row<glue::CreateDatabase>(
          {.scope = kDatabase, .effect = kCommits, .named_by = "database_input.name", .quota = "DATABASE"}),
      Row<glue::GetDatabase>({kDatabase, kReads, "name"}),
      Row<glue::GetDatabases>({.scope = kCatalog, .effect = kReads, .listed = calls::Listed::kDatabases}),
      Row<glue::UpdateDatabase>({kDatabase, kCommits, "name"}),
      Row<glue::DeleteDatabase>(
          {.scope = kDatabaseAndContents, .effect = kCommits, .named_by = "name", .deletes = Deletes::kTables}),

      Row<table_formats::CreateTable>(
          {.scope = kTable, .effect = kCommits, .named_by = "table_input.name", .quota = "TABLE"}),
      Row<table_formats::GetTable>({kTable, kReads, "name"}),
      Row<glue::GetTables>({.scope = kDatabase, .effect = kReads, .listed = calls::Listed::kTables}),
      Row<table_formats::UpdateTable>({.scope = kTable,
                                       .effect = kCommits,
                                       .named_by = "table_input.name",
                                       .deletes = Deletes::kPartitions,
                                       .quota = "TABLE_VERSION"}),
      Row<glue::DeleteTable>({.scope = kTable, .effect = kCommits, .named_by = "name", .deletes = Deletes::kTables}),

      Row<glue::CreatePartition>({.scope = kTable, .effect = kWrites, .quota = "PARTITION"}),
      Row<glue::GetPartition>({kTable, kReads}),
      Row<glue::GetPartitions>({kTable, kReads}),
      Row<glue::UpdatePartition>({.scope = kTable, .effect = kWrites, .deletes = Deletes::kPartitions}),
      Row<glue::DeletePartition>({.scope = kTable, .effect = kWrites, .deletes = Deletes::kPartitions}),
      Row<glue::BatchCreatePartition>(
          {.scope = kTable, .effect = kCommits, .quota = "PARTITION", .batches_partitions = true}),
      Row<glue::BatchGetPartition>({kTable, kReads}),
      Row<glue::BatchUpdatePartition>({.scope = kTable, .effect = kCommits, .deletes = Deletes::kPartitions}),
      Row<glue::BatchDeletePartition>({.scope = kTable, .effect = kCommits, .deletes = Deletes::kPartitions}),

      // The AWS CDK grants UpdateTable as well to the role that creates and deletes its indexes.
      Row<glue::CreatePartitionIndex>({.scope = kTable,
                                       .effect = kWrites,
                                       .action_too = "UpdateTable",
                                       .starts = calls::Starts::kIndex,
                                       .quota = "PARTITION_INDEX"}),
      Row<glue::GetPartitionIndexes>({.scope = kTable, .effect = kReads, .order = calls::Order::kFixed}),
      Row<glue::DeletePartitionIndex>({.scope = kTable, .effect = kWrites, .action_too = "UpdateTable"}),

      Row<glue::GetTableVersion>({kTable, kReads}),
      Row<glue::GetTableVersions>({.scope = kTable, .effect = kReads, .order = calls::Order::kFixed}),
      Row<glue::DeleteTableVersion>({kTable, kWrites}),
      Row<glue::BatchDeleteTableVersion>({kTable, kWrites}),

      Row<glue::BatchDeleteTable>(
          {.scope = kTable, .effect = kCommits, .named_by = "tables_to_delete", .deletes = Deletes::kTables}),
      Row<glue::SearchTables>({.scope = kCatalog,
                               .effect = kReads,
                               .listed = calls::Listed::kTables,
                               .order = calls::Order::kIfSortCriteria}),

      // Glue's API reference names these actions.
      Row<glue::UpdateColumnStatisticsForTable>({.scope = kTable, .effect = kWrites, .action_instead = "UpdateTable"}),
      Row<glue::GetColumnStatisticsForTable>({.scope = kTable, .effect = kReads, .action_instead = "GetTable"}),
      Row<glue::DeleteColumnStatisticsForTable>({.scope = kTable, .effect = kWrites, .action_instead = "DeleteTable"}),
      Row<glue::UpdateColumnStatisticsForPartition>(
          {.scope = kTable, .effect = kWrites, .action_instead = "UpdatePartition"}),
      Row<glue::GetColumnStatisticsForPartition>({.scope = kTable, .effect = kReads, .action_instead = "GetPartition"}),
      Row<glue::DeleteColumnStatisticsForPartition>(
          {.scope = kTable, .effect = kWrites, .action_instead = "DeletePartition"}),

      Row<glue::CreateUserDefinedFunction>({.scope = kFunction, .effect = kWrites, .quota = "USER_DEFINED_FUNCTION"}),
      Row<glue::GetUserDefinedFunction>({kFunction, kReads}),
      Row<glue::UpdateUserDefinedFunction>({kFunction, kWrites}),
      Row<glue::DeleteUserDefinedFunction>({kFunction, kWrites}),
      Row<glue::GetUserDefinedFunctions>({.scope = kDatabase, .effect = kReads, .listed = calls::Listed::kFunctions}),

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
                                  .starts = calls::Starts::kCrawl,
                                  .deletes = Deletes::kTables}),
      Row<crawler::StopCrawler>({kObject, kWrites, "name", &kCrawlerKind}),
      Row<crawler::GetCrawlerMetrics>({kEverything, kReads}),
      Row<crawler::ListCrawls>({.scope = kObject,
                                .effect = kReads,
                                .named_by = "crawler_name",
                                .kind = &kCrawlerKind,
                                .order = calls::Order::kFixed}),
      Row<crawler::UpdateCrawlerSchedule>({kEverything, kWrites}),
      Row<crawler::StartCrawlerSchedule>({kEverything, kWrites}),
      Row<crawler::StopCrawlerSchedule>({kEverything, kWrites}),

      Row<glue::CreateClassifier>({kEverything, kWrites}),
      Row<glue::GetClassifier>({kEverything, kReads}),
      Row<glue::GetClassifiers>({kEverything, kReads}),
      Row<glue::UpdateClassifier>({kEverything, kWrites}),
      Row<glue::DeleteClassifier>({kEverything, kWrites}),

      Row<glue::TagResource>({kResourceArn, kWrites}),
      Row<glue::UntagResource>({kResourceArn, kWrites}),
      Row<glue::GetTags>({kResourceArn, kReads}),

      Row<glue::CreateConnection>({.scope = kObject,
                                   .effect = kWrites,
                                   .named_by = "connection_input.name",
                                   .kind = &kConnectionKind,
                                   .quota = "CONNECTION"}),
      Row<glue::GetConnection>({kObject, kReads, "name", &kConnectionKind}),
      Row<glue::GetConnections>({.scope = kCatalog,
                                 .effect = kReads,
                                 .kind = &kConnectionKind,
                                 .listed = calls::Listed::kObjects,
                                 .listed_by = v1::Connection::kNameFieldNumber}),
      Row<glue::UpdateConnection>({kObject, kWrites, "name", &kConnectionKind}),
      Row<glue::DeleteConnection>({kObject, kWrites, "connection_name", &kConnectionKind}),
      Row<glue::BatchDeleteConnection>({kObject, kWrites, "connection_name_list", &kConnectionKind}),
      Row<glue::RegisterConnectionType>({.scope = kObject,
                                         .effect = kWrites,
                                         .named_by = "connection_type",
                                         .kind = &kConnectionTypeKind,
                                         .quota = "CONNECTION_TYPE"}),
      Row<glue::DescribeConnectionType>({kObject, kReads, "connection_type", &kConnectionTypeKind}),
      Row<glue::ListConnectionTypes>({kEverything, kReads}),
      Row<glue::DeleteConnectionType>({kObject, kWrites, "connection_type", &kConnectionTypeKind}),
      Row<glue::TestConnection>({.scope = kEverything, .effect = kReads, .quota = "CONNECTION_TEST"}),
      Row<glue::ListEntities>({kObject, kReads, "connection_name", &kConnectionKind}),
      Row<glue::DescribeEntity>({kObject, kReads, "connection_name", &kConnectionKind}),
      Row<glue::GetEntityRecords>({kObject, kReads, "connection_name", &kConnectionKind}),

      RegistryRow<glue::CreateRegistry>(kCommits, "REGISTRY"),
      RegistryRow<glue::GetRegistry>(kReads),
      RegistryRow<glue::ListRegistries>(kReads),
      RegistryRow<glue::UpdateRegistry>(kCommits),
      RegistryRow<glue::DeleteRegistry>(kCommits),
      RegistryRow<glue::CreateSchema>(kCommits, "SCHEMA"),
      RegistryRow<glue::GetSchema>(kReads),
      RegistryRow<glue::ListSchemas>(kReads),
      RegistryRow<glue::UpdateSchema>(kCommits),
      RegistryRow<glue::DeleteSchema>(kCommits),
      RegistryRow<glue::RegisterSchemaVersion>(kCommits, "SCHEMA_VERSION"),
      RegistryRow<glue::GetSchemaVersion>(kReads),
      RegistryRow<glue::GetSchemaByDefinition>(kReads),
      RegistryRow<glue::ListSchemaVersions>(kReads),
      RegistryRow<glue::DeleteSchemaVersions>(kCommits),
      RegistryRow<glue::CheckSchemaVersionValidity>(kReads),
      RegistryRow<glue::GetSchemaVersionsDiff>(kReads),
      RegistryRow<glue::PutSchemaVersionMetadata>(kWrites, "SCHEMA_VERSION_METADATA"),
      RegistryRow<glue::QuerySchemaVersionMetadata>(kReads),
      RegistryRow<glue::RemoveSchemaVersionMetadata>(kWrites),

      Row<glue::GetCatalog>({kCatalog, kReads}),
      Row<glue::GetCatalogs>({kCatalog, kReads}),
      Row<glue::CreateCatalog>({.scope = kCatalog, .effect = kCommits, .quota = "CATALOG"}),
      Row<glue::UpdateCatalog>({kCatalog, kCommits}),
      Row<glue::DeleteCatalog>({kCatalog, kCommits}),

      Row<glue::CreateTableOptimizer>({kTable, kWrites}),
      Row<glue::GetTableOptimizer>({kTable, kReads}),
      Row<glue::UpdateTableOptimizer>({kTable, kCommits}),
      Row<glue::DeleteTableOptimizer>({kTable, kWrites}),
      Row<glue::BatchGetTableOptimizer>({kCatalog, kReads}),
      Row<glue::ListTableOptimizerRuns>({kTable, kReads}),

      Row<api::PutResourcePolicy>({kCatalog, kWrites}),
      Row<glue::GetResourcePolicy>({kCatalog, kReads}),
      Row<glue::GetResourcePolicies>({kCatalog, kReads}),
      Row<api::DeleteResourcePolicy>({kCatalog, kWrites}),
      Row<glue::PutDataCatalogEncryptionSettings>({kCatalog, kWrites}),
      Row<glue::GetDataCatalogEncryptionSettings>({kCatalog, kReads}),
      Row<glue::GetCatalogImportStatus>({kCatalog, kReads}),
  };
}

}  // namespace gluepot::api
