// The kinds of record. To add one: a member of FixtureRecord, a row in import_kinds.cc and a step in export_walk.cc.
#pragma once

#include <string>
#include <vector>

#include "server/catalog/import_target.h"

namespace gluepot::catalog {

struct RecordKind {
  using Names = std::vector<std::string>;

  int member;  // Of FixtureRecord.
  const char* noun;
  // What tells one record from another: database, table, and then anything else. Refuses a record that lacks any.
  absl::StatusOr<Names> (*identify)(const v1::FixtureRecord&);
  // Sees all that earlier kinds wrote, but not what its own did.
  absl::Status (*apply)(ImportTarget&, v1::FixtureRecord&);
};

// Sorts the record after all that it needs. Two records for the same object get the same key.
absl::StatusOr<std::string> StagingKey(const v1::FixtureRecord& record);

const RecordKind& KindOf(absl::string_view staging_key);

// Such as "partition db.t [a, b]".
std::string SubjectOf(absl::string_view staging_key);

}  // namespace gluepot::catalog
