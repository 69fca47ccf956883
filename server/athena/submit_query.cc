#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "server/athena/determinism.h"
#include "server/athena/errors.h"
#include "server/athena/gateway/grant_checks.h"
#include "server/athena/governed_tables.h"
#include "server/athena/submission.h"
#include "server/files/location.h"
#include "server/files/no_store.h"

namespace gluepot::athena {
namespace {

// Athena reuses a result only for a caller who may read its tables, so the policy must be the same too.
std::string ReuseKeyOf(const catalog::Call& call, const Query& query, const Execution& execution) {
  if (query.statement.verb != sql::EngineVerb::kSelect || query.output_folder.empty()) return "";
  if (!IsDeterministic(query.statement)) return "";
  athena_api::ResultConfiguration results = execution.description.result_configuration();
  results.set_output_location(query.output_folder);
  std::vector<std::string> parts = {query.statement.text, query.database, results.SerializeAsString(),
                                    execution.description.work_group(), PoliciesOver(call)};
  for (const sql::Parameter& parameter : query.statement.parameters) parts.push_back(parameter.sql);
  for (const auto& [name, mark] : query.catalogs.marks) parts.push_back(name + mark);
  return absl::StrJoin(parts, absl::string_view("\0", 1));
}

// Null if there is none that is young enough and still has a file and tables that the caller may read whole.
Executions::Ptr FindResultToReuse(const Submission& submission, const Query& query, const Execution& execution) {
  constexpr int kUsualMaxAgeMinutes = 60;
  const athena_api::ResultReuse::ByAge& reuse = execution.description.result_reuse().by_age();
  if (!reuse.enabled()) return nullptr;
  Executions::Ptr earlier = submission.executions.FindReusable(submission.call.caller, execution.reuse_key);
  const int minutes = reuse.has_max_age_in_minutes() ? reuse.max_age_in_minutes() : kUsualMaxAgeMinutes;
  if (earlier == nullptr || absl::Now() - earlier->times.ran >= absl::Minutes(minutes)) return nullptr;
  const QueryReads reads = FindReads(submission.session, query);
  if (reads.reuse_basis != earlier->reuse_basis || !AreViewsDeterministic(reads)) return nullptr;
  if (reads.IsNarrowed() || !CheckMaySelect(query, reads).ok()) return nullptr;
  const std::string& file = earlier->query_result->rows->location;
  if (!submission.session.check_s3("s3:GetObject", file).ok()) return nullptr;
  const auto store = submission.lake.StoreFor(submission.call);
  return store.ok() && (*store)->Exists(file).value_or(false) ? earlier : nullptr;
}

void TakeResultOf(const Execution& earlier, Execution& execution) {
  execution.reuse_key.clear();  // Or a result would grow young again with each reuse.
  execution.query_result = earlier.query_result;
  execution.description.mutable_result_configuration()->set_output_location(earlier.query_result->rows->location);
  execution.description.mutable_statistics()->mutable_reuse()->set_reused_previous_result(true);
}

absl::Status VerifyOutputBucket(const Submission& submission, const std::string& location) {
  const auto store = submission.lake.StoreFor(submission.call);
  if (location.empty() || !store.ok()) return absl::OkStatus();
  absl::Status listed = (*store)->Walk(location, "", [](const files::Object&) { return false; });
  if (listed.ok() || absl::IsCancelled(listed)) return listed;
  ASSIGN_OR_RETURN(const files::Location parts, files::ParseLocation(location));
  const absl::Status refusal =
      GlueError(kAthenaInvalidInput, "Unable to verify/create output bucket " + parts.bucket, listed.message());
  return files::IsNoStore(listed) ? files::AsNoStore(refusal) : refusal;
}

// A test may have no S3 at all, and moto asks for no bucket. Any other scripted query needs its bucket, as on Athena.
absl::Status SubmitScripted(const Submission& submission, Query query, Execution execution, QueryRunner& runner) {
  if (absl::Status verified = VerifyOutputBucket(submission, OutputLocationOf(query)); !verified.ok()) {
    if (!files::IsNoStore(verified) && !query.scripted->has_client_request_token()) return verified;
    query.writes_files = false;
  }
  return runner.Submit(submission.call, std::move(execution), std::move(query));
}

}  // namespace

absl::Status SubmitQuery(const Submission& submission, Query query, Execution execution, QueryRunner& runner) {
  execution.reuse_key = ReuseKeyOf(submission.call, query, execution);
  if (const Executions::Ptr earlier = FindResultToReuse(submission, query, execution)) {
    TakeResultOf(*earlier, execution);
    submission.executions.End(submission.call.caller, std::move(execution), absl::OkStatus());
    return absl::OkStatus();
  }
  query.scripted = runner.scripted().Take(submission.call.caller, query.statement, execution.token);
  if (query.scripted != nullptr) return SubmitScripted(submission, std::move(query), std::move(execution), runner);
  const std::string location = runner.has_engine() ? OutputLocationOf(query) : "";
  // A read changes nothing, so it need not wait for the bucket's answer.
  const bool only_reads = OnlyReads(query.statement.verb);
  if (!only_reads) RETURN_IF_ERROR(VerifyOutputBucket(submission, location));
  RETURN_IF_ERROR(runner.Submit(submission.call, std::move(execution), std::move(query)));
  return only_reads ? VerifyOutputBucket(submission, location) : absl::OkStatus();
}

}  // namespace gluepot::athena
