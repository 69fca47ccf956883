// A statement that needs an engine, and what came of it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "server/sql/engine/other_catalogs.h"
#include "server/sql/engine/statement.h"

namespace gluepot::v1 {
class AddQueryResultRequest;
}

namespace gluepot::athena {

struct Query {
  std::string id;  // Of its execution.
  sql::EngineStatement statement;
  sql::OtherCatalogs catalogs;
  std::string database;       // For tables that are named without one. It may be marked.
  std::string output_folder;  // Ends in a slash. Empty if the workgroup manages its results.
  bool enforces_output = false;
  std::optional<int64_t> bytes_cutoff;
  std::shared_ptr<const v1::AddQueryResultRequest> scripted;  // What answers it in the engine's place, if anything.
  bool writes_files = true;
  // To be called once the statement is known to have no error of syntax. StartQueryExecution waits for that.
  std::function<void()> on_parsed = [] {};
};

struct QueryOutcome {
  // The message is the StateChangeReason. It is kMalformedQuery for bad syntax, and CANCELLED for a stop or a cutoff.
  absl::Status status;
  std::string engine_query_id;
  std::string update_type;  // Trino's, such as "INSERT". Empty for a statement that only reads.
  std::optional<int64_t> update_count;
  std::optional<std::vector<std::string>> manifest;  // The files that it wrote, if Athena lists them.
  int64_t bytes_scanned = 0;
  int64_t input_rows = 0;
  bool is_narrowed = false;  // Its caller may select only some columns of a table that it read.
  std::string reuse_basis;   // As in QueryReads.
  absl::Duration planning_time;
};

// Fails a query with the reason "`name`: `message`" and that AthenaError.ErrorType, as the user's error.
absl::Status QueryFailure(absl::string_view name, absl::string_view message, int error_type,
                          absl::string_view hint = {});

// Refuses what Athena would run and gluepot cannot run in the same way. The reason says that the limit is gluepot's.
absl::Status OurLimit(absl::string_view what, absl::string_view hint = {});

// For a reason that has no name.
absl::Status WithErrorType(absl::Status error, int error_type);

// Nothing unless one of those three made `error`.
std::optional<int> ErrorTypeOf(const absl::Status& error);

}  // namespace gluepot::athena
