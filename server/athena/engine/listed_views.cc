#include "server/athena/engine/listed_views.h"

#include <list>
#include <map>
#include <memory>
#include <utility>

#include "server/athena/engine/prepared_lane.h"
#include "server/athena/engine/statements.h"
#include "server/athena/gateway/shown_views.h"
#include "server/lake/views.h"

namespace gluepot::athena {
namespace {

// Takes the rows of several runs of one query, of which only the last may give any.
class RowsOfLastRun : public RowSink {
 public:
  explicit RowsOfLastRun(RowSink& rows) : rows_(rows) {}

  absl::Status Begin(absl::Span<const ResultColumn> columns) override {
    return std::exchange(has_begun_, true) ? absl::OkStatus() : rows_.Begin(columns);
  }

  absl::Status Add(absl::Span<const Cell> row) override {
    has_rows_ = true;
    return rows_.Add(row);
  }

  bool has_rows() const { return has_rows_; }

 private:
  RowSink& rows_;
  bool has_begun_ = false;
  bool has_rows_ = false;
};

// The gateway knows the columns that it has found for as long as it lives.
class ListedViews {
 public:
  explicit ListedViews(const QueryRun& run) : run_(run) {}

  // Succeeds at most once for a database. A view that cannot be described fails only a query that needs it.
  absl::Status DescribeFor(const sql::QualifiedName& view, const absl::Status& refusal) {
    const auto [database, is_new] = outcomes_.try_emplace(view.database);
    if (is_new) RETURN_IF_ERROR(DescribeAll(view.database, database->second));
    const auto outcome = database->second.find(view.table);
    if (outcome == database->second.end()) return refusal;
    return is_new || !outcome->second.ok() ? outcome->second : refusal;
  }

 private:
  using Outcomes = std::map<std::string, absl::Status>;  // By the view's name.

  absl::Status DescribeAll(const std::string& database, Outcomes& outcomes) {
    v1::GetTablesRequest request;
    request.set_database_name(database);
    return run_.session.ForEachPage<v1::GetTablesResponse>(request, [&](const v1::GetTablesResponse& page) {
      for (const v1::Table& table : page.table_list()) {
        if (!lake::LacksColumns(table)) continue;
        const absl::Status& outcome = outcomes[table.name()] = Describe({database, table.name()});
        if (absl::IsCancelled(outcome)) return outcome;
      }
      return absl::OkStatus();
    });
  }

  absl::Status Describe(const sql::QualifiedName& view) {
    const Query query{.statement = {.text = sql::EngineText().Words("SELECT * FROM ").Name(view.table).text()},
                      .database = view.database};
    absl::Status status =
        lanes_.emplace_back(run_, std::make_shared<const QueryReads>(FindReads(run_.session, query))).DescribeViews();
    if (!status.ok()) lanes_.pop_back();
    return status;
  }

  const QueryRun& run_;
  std::list<PreparedLane> lanes_;
  std::map<std::string, Outcomes> outcomes_;  // By database.
};

}  // namespace

QueryOutcome RunReadWithListedViews(const QueryRun& run, RowSink& rows) {
  RowsOfLastRun last(rows);
  ListedViews views(run);
  for (;;) {
    QueryOutcome outcome = RunRead(run, last);
    const std::optional<sql::QualifiedName> view = ViewRefusedForItsColumns(outcome.status);
    if (!view || last.has_rows()) return outcome;
    outcome.status = views.DescribeFor(*view, outcome.status);
    if (!outcome.status.ok()) return outcome;
  }
}

}  // namespace gluepot::athena
