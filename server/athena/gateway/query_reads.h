// What a query will read, as far as gluepot can tell before Trino runs it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "gluepot/v1/table.pb.h"
#include "server/athena/query.h"
#include "server/athena/results/rows.h"
#include "server/athena/session.h"
#include "server/lake/table_rights.h"
#include "server/sql/query/plan.h"

namespace gluepot::athena {

struct TableRead {
  bool Is(const sql::QualifiedName& other) const {
    return name.database == other.database && name.table == other.table;
  }

  sql::QualifiedName name;  // As the query has it, which may be a resource link's.
  v1::Table definition;
  lake::TableRights rights;
  std::vector<ResultColumn> view_columns;  // Those found for a view that is stored without any, or for a twin.
};

struct RefusedRead {
  sql::QualifiedName name;
  absl::Status error;  // Lake Formation's, or a resource policy's.
};

struct QueryReads {
  bool IsNarrowed() const;

  std::string reuse_basis;        // The policies over each table and view, and the text of each view.
  std::string text;               // With its parameters and marks in place.
  std::optional<sql::Plan> plan;  // Nothing if gluepot cannot read the SQL.
  absl::Status why_no_plan;
  std::optional<RefusedRead> refused;  // The first such table.
  // A view comes after all that it reads. Without a plan, there may be more than the query reads.
  std::vector<TableRead> tables;
  std::optional<TableRead> inserts_into;
  std::vector<TableRead> of_metadata_tables;  // Those that it reads through a name such as "t$files".
  // These two are as in sql::Outline, for the query and its views.
  bool compares_by_order = false;
  std::string hidden_column;
  bool lists_partitions = false;  // It or a view reads some "t$partitions", which `tables` does not have.
};

// Passes over the tables that it cannot find, since Trino reports those.
QueryReads FindReads(const Session& session, const Query& query);

// Those of the queries that run in one lane. Thread-safe.
class RunningReads {
 public:
  // It counts for as long as the caller holds it.
  void Add(const std::shared_ptr<const QueryReads>& reads);
  std::vector<std::shared_ptr<const QueryReads>> All() const;
  // Whether one of them reads that table or view.
  bool Reads(const sql::QualifiedName& name) const;
  bool InsertsInto(const sql::QualifiedName& name) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<const QueryReads>> reads_;
};

}  // namespace gluepot::athena
