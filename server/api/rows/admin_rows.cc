#include "server/aids/faults/fault_control.h"
#include "server/aids/log/log_control.h"
#include "server/aids/policies/policy_control.h"
#include "server/api/catalogs.h"
#include "server/api/rows/row.h"
#include "server/api/sql.h"
#include "server/api/why.h"
#include "server/athena/query_control.h"
#include "server/crawler/crawlers.h"
#include "server/fixtures/catalog_list.h"
#include "server/fixtures/export.h"
#include "server/fixtures/import.h"
#include "server/fixtures/import_files.h"
#include "server/fixtures/snapshots.h"
#include "server/glue/registry/versions.h"
#include "server/lake/drift/drift.h"
#include "server/lake/explain/explain.h"
#include "server/lake/explain/explain_script.h"
#include "server/lake/explain/explain_sql.h"
#include "server/lake/lint/lint.h"
#include "server/lake/listed_files.h"
#include "server/lake/manifest.h"
#include "server/lake/projected.h"
#include "server/lake/repair/repair.h"
#include "server/recovery/check.h"
#include "server/table_formats/open_table_format.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

using calls::Deletes;

ToolNeeds ReadsDefinition(const pb::Message& /*request*/) { return {.actions = {"GetTable"}}; }

ToolNeeds ReadsPartitions(const pb::Message& /*request*/) { return {.actions = {"GetTable", "GetPartitions"}}; }

ToolNeeds ReadsCrawler(const pb::Message& /*request*/) { return {.actions = {"GetCrawler"}}; }

ToolNeeds ReadsSchemaVersion(const pb::Message& /*request*/) { return {.actions = {"GetSchemaVersion"}}; }

ToolNeeds RepairsPartitions(const pb::Message& request) {
  const auto& repair = static_cast<const v1::RepairTableRequest&>(request);
  ToolNeeds needs = ReadsPartitions(request);
  if (repair.dry_run()) return needs;
  needs.permission = "ALTER";
  needs.actions.emplace_back("BatchCreatePartition");
  if (repair.drop_missing()) needs.actions.emplace_back("BatchDeletePartition");
  return needs;
}

template <auto kHandler>
Operation AdminRow(decltype(Operation::needs) needs = ReadsDefinition, Deletes deletes = Deletes::kNothing) {
  Operation operation = RowOf<kHandler>(std::nullopt);
  operation.needs = needs;
  operation.deletes = deletes;
  return operation;
}

absl::StatusOr<v1::AddFaultResponse> AddFaultToAnyOperation(const catalog::Call& call, v1::AddFaultRequest& request,
                                                            aids::FaultBoard& board) {
  std::vector<aids::Strikable> strikable;
  for (const Operation& operation : Operations()) {
    const calls::SubjectFields& fields = operation.subject_fields;
    if (operation.traits) strikable.push_back({*operation.traits, fields.names_database(), fields.names_table()});
  }
  return aids::AddFault(call, request, board, strikable);
}

}  // namespace

std::vector<Operation> AdminRows() {
  return {
      AdminRow<table_formats::DescribeIcebergTable>(),
      AdminRow<lake::ExplainPartitions>(ReadsPartitions),
      AdminRow<recovery::CheckCatalogs>(),

      AdminRow<lake::RepairTable>(RepairsPartitions, Deletes::kPartitions),
      AdminRow<lake::ProjectPartitions>(),
      AdminRow<lake::SkipPartitions>(ReadsPartitions),
      AdminRow<lake::ListDataFiles>(ReadsPartitions),
      AdminRow<lake::ListFilePartitions>(ReadsPartitions),
      AdminRow<lake::FindDrift>(ReadsPartitions),
      AdminRow<lake::LintTable>(ReadsPartitions),
      AdminRow<crawler::GetCrawlReport>(ReadsCrawler),
      AdminRow<glue::ExplainSchemaVersion>(ReadsSchemaVersion),

      AdminRow<RunSql>(),
      AdminRow<lake::ExplainSql>(ReadsPartitions),
      AdminRow<lake::ExplainScript>(ReadsPartitions),
      AdminRow<athena::ReadQueryRows>(),
      AdminRow<athena::ListQueries>(),
      AdminRow<athena::AddQueryResult>(),
      AdminRow<athena::ClearQueryResults>(),

      AdminRow<fixtures::ListCatalogs>(),
      AdminRow<ResetCatalog>(),

      AdminRow<fixtures::SaveSnapshot>(),
      AdminRow<RestoreSnapshot>(ReadsDefinition, Deletes::kTables),
      AdminRow<fixtures::ListSnapshots>(),
      AdminRow<fixtures::DeleteSnapshot>(),

      AdminRow<AddFaultToAnyOperation>(),
      AdminRow<aids::ListFaults>(),
      AdminRow<aids::ClearFaults>(),
      AdminRow<aids::SetAwkward>(),

      AdminRow<aids::GetRequestLog>(ReadsPartitions),
      AdminRow<aids::ClearRequestLog>(),

      AdminRow<aids::SetAccessPolicy>(),
      AdminRow<aids::ClearAccessPolicy>(),
      AdminRow<aids::ListAccessPolicies>(),
      AdminRow<ExplainAccess>(),

      AdminRow<fixtures::ExportCatalog>(),
      AdminRow<api::StageImport>(),
      AdminRow<FinishImport>(ReadsDefinition, Deletes::kTables),
      AdminRow<fixtures::AbandonImport>(),
  };
}

}  // namespace gluepot::api
