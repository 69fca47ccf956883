#include "server/athena/engine/engine.h"

#include "proto/glue_error.h"
#include "proto/support/uuid.h"
#include "server/athena/engine/describe.h"
#include "server/athena/engine/lane_pool.h"
#include "server/athena/engine/listed_views.h"
#include "server/athena/engine/numeric_filters.h"
#include "server/athena/engine/prepared_lane.h"
#include "server/athena/engine/query_lane.h"
#include "server/athena/engine/scanned.h"
#include "server/athena/engine/statements.h"
#include "server/athena/gateway/grant_checks.h"
#include "server/athena/other_accounts.h"
#include "server/table_formats/warehouse.h"

namespace gluepot::athena {

Engine::Engine(catalog::Catalog& catalog, const table_formats::Warehouse& warehouse, const Sessions& sessions)
    : catalog_(catalog), warehouse_(warehouse), sessions_(sessions) {}

Engine::~Engine() = default;

absl::Status Engine::Connect(const EngineSettings& settings) {
  ASSIGN_OR_RETURN(TrinoSite site, TrinoSite::Of(settings));
  lanes_ = std::make_unique<LanePool>(std::move(site));
  if (settings.warm) lanes_->Warm();
  return absl::OkStatus();
}

QueryOutcome Engine::Run(const catalog::Call& call, const Query& query, RowSink& rows) {
  const auto reads = std::make_shared<const QueryReads>(FindReads(sessions_.open(call), query));
  if (absl::Status refusal = CheckMaySelect(query, *reads); !refusal.ok()) return {.status = std::move(refusal)};
  const auto run_unmeasured = [&](const catalog::Call& its_call, const Query& its_query, RowSink& its_rows) {
    return InLane(its_call, its_query, [&](const QueryRun& bare) -> QueryOutcome {
      PreparedLane lane(bare, reads);
      if (absl::Status refusal = lane.PrepareForData(); !refusal.ok()) return {.status = std::move(refusal)};
      const sql::EngineVerb verb = its_query.statement.verb;
      const bool only_reads = verb == sql::EngineVerb::kSelect || verb == sql::EngineVerb::kExplain;
      return only_reads ? RunReadWithListedViews(lane.Use(its_query), its_rows) : RunWrite(lane.Use(its_query));
    });
  };
  QueryOutcome outcome = RunAndMeasure(call, warehouse_, query, *reads, rows, run_unmeasured);
  outcome.is_narrowed = reads->IsNarrowed();
  outcome.reuse_basis = reads->reuse_basis;
  return outcome;
}

absl::StatusOr<std::vector<ResultColumn>> Engine::Describe(const catalog::Call& call, const Query& query) {
  const auto reads = std::make_shared<const QueryReads>(FindReads(sessions_.open(call), query));
  RETURN_IF_ERROR(CheckMaySelect(query, *reads));
  absl::StatusOr<std::vector<ResultColumn>> columns;
  const QueryOutcome outcome = InLane(call, query, [&](const QueryRun& bare) -> QueryOutcome {
    PreparedLane lane(bare, reads);
    const absl::Status prepared = lane.DescribeViews();
    if (prepared.ok()) columns = DescribeColumns(lane.Use(query));
    return {.status = prepared};
  });
  RETURN_IF_ERROR(outcome.status);
  return columns;
}

absl::StatusOr<bool> Engine::DeleteTableFiles(const catalog::Call& call, const std::string& metadata_file) {
  ASSIGN_OR_RETURN(const auto files, warehouse_.StoreFor(call));
  ASSIGN_OR_RETURN(const bool is_there, files->Exists(metadata_file));
  if (!is_there) return false;
  const auto delete_files = [&](const QueryRun& run) { return QueryOutcome{DeleteIcebergFiles(run, metadata_file)}; };
  RETURN_IF_ERROR(InLane(call, {.id = NewUuid()}, delete_files).status);
  return true;
}

absl::Status Engine::Answer(absl::string_view secret, const google::protobuf::Message& request,
                            google::protobuf::Message& response, absl::FunctionRef<bool()> trino_gone) {
  const std::optional<LanePool::Hold> hold = exists() ? lanes_->HoldForCall(secret) : std::nullopt;
  if (!hold) return GlueError(kAccessDenied, "No query is running that this call of the engine's could belong to.");
  LaneState& lane = hold->lane();
  const auto is_unwanted = [&] { return lane.queries == 0 || trino_gone(); };
  const catalog::Call call{catalog_, lane.caller, is_unwanted};
  const Session session = FollowingMarks(sessions_.open(call));
  const auto answer = [&](const auto& asked, auto& reply) { return lane.gateway.Answer(session, asked, reply); };
  RETURN_IF_ERROR(AnswerDespiteNulls(answer, request, response));
  return lane.catalogs.PrepareForReply(response, is_unwanted);
}

QueryOutcome Engine::InLane(const catalog::Call& call, const Query& query,
                            absl::FunctionRef<QueryOutcome(const QueryRun&)> work) {
  if (!exists()) return {.status = OurLimit("There is no query engine.", "Start gluepot-server with --trino.")};
  const auto files = warehouse_.StoreFor(call);
  if (!files.ok()) return {.status = files.status()};
  const absl::StatusOr<LanePool::Hold> hold = lanes_->HoldForQuery(call.caller, query.on_parsed, call.caller_gone);
  if (!hold.ok()) return {.status = hold.status()};
  Session session = FollowingMarks(sessions_.open(call));
  if (!query.database.empty()) session.database = query.database;
  QueryLane lane(hold->lane(), query, call.caller_gone);
  return work({query, lane, session, **files});
}

}  // namespace gluepot::athena
