// What faults and policies need to know about each Glue operation. A test fails for one that has no row.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gluepot::api {

// What a call needs permission on. A database, table or function needs its ancestors too.
enum class Scope {
  kCatalog,
  kDatabase,  // If the request names one.
  kDatabaseAndContents,
  kTable,  // Or each of several.
  kFunction,
  kResourceArn,
  kCrawler,     // Or each of several.
  kEverything,  // Only the resource "*" allows it.
};

enum class Effect {
  kReads,
  kWrites,
  kCommits,  // Writes, and Glue's API model lets it fail with ConcurrentModificationException.
};

// A listing of these leaves out those that the caller has no permission on.
enum class Listed { kNothing, kDatabases, kTables, kFunctions };

struct Traits {
  absl::string_view operation;
  Scope scope;
  Effect effect;
  Listed listed = Listed::kNothing;
  absl::string_view action_instead;  // If the IAM action is not the operation's name.
  absl::string_view action_too;
};

absl::StatusOr<Traits> TraitsOf(absl::string_view operation);

}  // namespace gluepot::api
