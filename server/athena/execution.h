// A statement that came through Athena's API, at one moment.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "gluepot/internal/athena.pb.h"
#include "server/athena/course.h"
#include "server/athena/results/result_files.h"
#include "server/athena/session.h"

namespace gluepot::athena {

// When an execution came to each of its steps. One that it skipped takes no time.
struct Timeline {
  explicit Timeline(absl::Time now = {}) : submitted(now), queued(now), started(now), ran(now) {}

  absl::Time submitted;
  absl::Time queued;
  absl::Time started;
  absl::Time ran;
};

struct Execution {
  const std::string& id() const { return description.query_execution_id(); }
  const std::string& state() const { return description.status().state(); }
  bool HasEnded() const { return description.status().has_completion_date_time(); }

  // Sets the final state, and the times.
  void Conclude(const absl::Status& outcome);

  athena_api::QueryExecution description;
  Timeline times;
  std::string token;
  std::string request;      // What must be the same when the token comes again.
  std::string reuse_key;    // What must be the same for another execution to reuse its result. Empty if none may.
  std::string reuse_basis;  // As in QueryReads. It must be the same too.
  Result ddl_result;
  std::optional<QueryResult> query_result;  // If it is not DDL. Empty until it has succeeded.
  athena_api::RowCounts row_counts;
  std::shared_ptr<Course> course = std::make_shared<Course>();  // The same at all its moments.
};

// As Athena's API gives times.
double EpochSeconds(absl::Time time);

}  // namespace gluepot::athena
