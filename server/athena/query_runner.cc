#include "server/athena/query_runner.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/athena/errors.h"
#include "server/athena/other_accounts.h"
#include "server/athena/scripted/scripted_answer.h"
#include "server/files/waiting.h"
#include "server/logging/log.h"

namespace gluepot::athena {
namespace {

constexpr int kMaxRunningQueries = 25;
constexpr size_t kMaxUnfinishedQueries = 500;

// StartQueryExecution itself fails with these, if it has not yet replied.
bool IsRefusalOfStart(const absl::Status& error) {
  const std::string name = ExceptionName(error);
  return !error.ok() && (name == kMalformedQuery.name || name == kAthenaInvalidInput.name);
}

// Lets result files that are on their way arrive after a stop, so that a write which has committed can still succeed.
class StopAfterGrace {
 public:
  explicit StopAfterGrace(const Course& course) : course_(course) {}

  bool operator()() const {
    constexpr int64_t kGraceMillis = 2000;
    if (!course_.is_stopped()) return false;
    const int64_t now = absl::ToUnixMillis(absl::Now());
    int64_t noticed = 0;
    return !noticed_.compare_exchange_strong(noticed, now) && now - noticed > kGraceMillis;
  }

 private:
  const Course& course_;
  mutable std::atomic<int64_t> noticed_ = 0;
};

absl::Status WithoutMarks(const absl::Status& error) {
  std::string message(error.message());
  sql::HideMarks(message);
  absl::Status shown(error.code(), message);
  error.ForEachPayload([&](absl::string_view name, const absl::Cord& value) { shown.SetPayload(name, value); });
  return shown;
}

void RecordWork(const QueryOutcome& outcome, Execution& execution) {
  athena_api::Statistics& statistics = *execution.description.mutable_statistics();
  statistics.set_data_scanned_in_bytes(outcome.bytes_scanned);
  statistics.set_query_planning_time_in_millis(absl::ToInt64Milliseconds(outcome.planning_time));
  execution.row_counts.set_input_rows(outcome.input_rows);
  execution.row_counts.set_input_bytes(outcome.bytes_scanned);
}

void RecordResult(QueryResult result, int64_t rows, Execution& execution) {
  if (result.manifest && !result.manifest->location.empty())
    execution.description.mutable_statistics()->set_data_manifest_location(result.manifest->location);
  execution.row_counts.set_output_rows(result.rows ? rows : result.update_count);
  execution.row_counts.set_output_bytes(result.rows ? result.rows->spool->size() : 0);
  execution.query_result = std::move(result);
}

}  // namespace

absl::Status QueryRunner::Submit(const catalog::Call& call, Execution execution, Query query) {
  std::unique_lock lock(mutex_);
  if (unfinished_.size() >= kMaxUnfinishedQueries) {
    return GlueError(kResourceNumberLimitExceeded,
                     "You have exceeded the limit for the number of queries you can run concurrently.",
                     absl::StrCat("gluepot holds ", kMaxUnfinishedQueries, " queries that are queued or running."));
  }
  const uint64_t number = arrivals_++;
  unfinished_[number] = {call.caller.CatalogKey(), execution.course};
  lock.unlock();

  execution.times.queued = absl::Now();
  auto work = [this, &catalog = call.catalog, caller = call.caller, number, execution = std::move(execution),
               query = std::move(query)](const std::stop_token&, catalog::Progress&) {
    const absl::Cleanup retire = [&] { Retire(number); };
    const auto is_stopped = [&] { return execution.course->is_stopped(); };
    RunToEnd({catalog, caller, is_stopped}, number, execution, query);
  };
  const absl::Status started = jobs_.Start(call.caller, number, std::move(work));
  if (!started.ok()) Retire(number);
  return started;
}

void QueryRunner::CancelAndWait(const catalog::Caller* caller) {
  std::unique_lock lock(mutex_);
  std::vector<uint64_t> numbers;
  for (const auto& [number, query] : unfinished_) {
    if (caller != nullptr && query.catalog != caller->CatalogKey()) continue;
    query.course->Stop();
    numbers.push_back(number);
  }
  retired_.notify_all();
  for (const uint64_t number : numbers) retired_.wait(lock, [&] { return !unfinished_.contains(number); });
}

void QueryRunner::RunToEnd(const catalog::Call& call, uint64_t number, Execution execution, Query query) {
  const std::shared_ptr<Course> course = execution.course;
  query.on_parsed = [course] { course->Reach(Course::Stage::kAccepted); };
  const bool has_turn = AwaitTurn(number, *course);
  execution.times.started = execution.times.ran = absl::Now();
  absl::Status outcome = files::Stopped();
  try {
    if (has_turn) outcome = RunAndPublish(call, query, execution);
  } catch (const std::exception& error) {
    outcome = GlueError(kInternalService, absl::StrCat("The query broke off: ", error.what()));
  }
  if (IsRefusalOfStart(outcome) && course->Refuse(outcome)) return;
  executions_.End(call.caller, std::move(execution), outcome);
}

bool QueryRunner::AwaitTurn(uint64_t number, Course& course) {
  constexpr std::chrono::milliseconds kLookForStopEvery{100};
  std::unique_lock lock(mutex_);
  while (!course.is_stopped() && std::distance(unfinished_.begin(), unfinished_.find(number)) >= kMaxRunningQueries) {
    course.Reach(Course::Stage::kAccepted);  // Its caller is not kept waiting for the engine's word on its syntax.
    retired_.wait_for(lock, kLookForStopEvery);
  }
  return !course.is_stopped();
}

absl::Status QueryRunner::RunAndPublish(const catalog::Call& call, const Query& query, Execution& execution) {
  execution.description.mutable_status()->set_state("RUNNING");
  executions_.Update(call.caller, std::make_shared<Execution>(execution));

  const StopAfterGrace is_over(*execution.course);
  const auto store = lake_.StoreFor({call.catalog, call.caller, is_over});
  std::optional<EarlyUpload> upload;
  if (store.ok() && query.scripted == nullptr && !query.output_folder.empty())
    upload.emplace(**store, OutputLocationOf(query));
  RowWriter rows(RowFormatOf(query.statement.verb), query.scripted == nullptr || HasHeader(*query.scripted),
                 upload ? &*upload : nullptr);
  const QueryOutcome outcome = Answer(call, query, rows);
  execution.times.ran = absl::Now();
  RecordWork(outcome, execution);
  if (!outcome.status.ok()) return WithoutMarks(outcome.status);
  if (outcome.is_narrowed) execution.reuse_key.clear();
  execution.reuse_basis = outcome.reuse_basis;
  const bool only_reads = OnlyReads(query.statement.verb);
  if (only_reads && call.caller_gone()) return files::Stopped();

  if (!store.ok() && !query.output_folder.empty())
    logging::Warn(absl::StrCat("Athena: no result file was written. ", store.status().message()));
  absl::StatusOr<QueryResult> result =
      PublishResult(query, outcome, rows, store.ok() && query.writes_files ? store->get() : nullptr);
  if (!result.ok()) {
    return GlueError({ExceptionName(result.status()), result.status().code()},
                     absl::StrCat(only_reads ? "The query ran" : "The statement ran and its changes stand",
                                  ", but its result was not written. ", result.status().message()));
  }
  RecordResult(*std::move(result), rows.count(), execution);
  return absl::OkStatus();
}

QueryOutcome QueryRunner::Answer(const catalog::Call& call, const Query& query, RowSink& rows) {
  if (query.scripted != nullptr) {
    const auto store = lake_.StoreFor(call);
    return AnswerAsScripted(*query.scripted, query, FollowingMarks(sessions_.open(call)),
                            store.ok() && query.writes_files ? store->get() : nullptr, rows);
  }
  if (engine_.exists()) return engine_.Run(call, query, rows);
  return {.status =
              OurLimit("gluepot has no query engine here. Script the result with `glue_catalog.add_query_result` or "
                       "`gluepot result add`, or start the engine with `gluepot-stack`, `pytest --gluepot-trino` or "
                       "`gluepot-server --trino URL`.")};
}

void QueryRunner::Retire(uint64_t number) {
  const std::lock_guard lock(mutex_);
  unfinished_.erase(number);
  retired_.notify_all();
}

}  // namespace gluepot::athena
