#include "server/athena/gateway/query_reads.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "proto/status_macros.h"
#include "server/athena/ddl/failures.h"
#include "server/athena/governed_tables.h"
#include "server/athena/other_accounts.h"
#include "server/lake/explain/planned_tables.h"
#include "server/lake/table_format.h"
#include "server/lake/views.h"
#include "server/sql/engine/outline.h"

namespace gluepot::athena {
namespace {

constexpr int kMaxViewsDeep = 100;

class TableCollector {
 public:
  using Name = std::pair<std::string, std::string>;

  TableCollector(const Session& session, QueryReads& reads) : session_(FollowingMarks(session)), reads_(reads) {}

  absl::StatusOr<TableRead> Read(const sql::QualifiedName& name) {
    absl::StatusOr<GovernedTable> table = LookAt(session_, name);
    if (table.ok()) {
      absl::StrAppend(&reads_.reuse_basis, table->policies, "\n", table->definition.view_original_text(), "\n");
      return TableRead{name, std::move(table->definition), std::move(table->rights)};
    }
    const bool is_refused = IsOfLakeFormation(table.status()) || IsOfResourcePolicy(table.status());
    if (is_refused && !reads_.refused) reads_.refused = {name, table.status()};
    return table.status();
  }

  // For the planner, which knows a table from a WITH query.
  absl::StatusOr<sql::TableShape> Find(const sql::QualifiedName& name) {
    TableRead& table = planned_[{name.database, name.table}];
    ASSIGN_OR_RETURN(table, Read(name));
    ASSIGN_OR_RETURN(const sql::TableShape shape, lake::ShapeOf(table.definition));
    return lake::NarrowShape(shape, table.rights);
  }

  void Add(const sql::Outline& outline, int depth) {
    reads_.compares_by_order |= outline.compares_by_order;
    if (!outline.hidden_column.empty()) reads_.hidden_column = outline.hidden_column;
    for (const sql::QualifiedName& name : outline.tables) {
      reads_.lists_partitions |= name.table.ends_with("$partitions");
      AddMetadataTable(name);
      AddTable(name, depth);
    }
  }

  void AddThoseOnlyPlanned() {
    for (const auto& [name, table] : planned_) AddTable({name.first, name.second}, 0);
  }

 private:
  void AddMetadataTable(const sql::QualifiedName& name) {
    const size_t mark = name.table.rfind('$');
    if (mark == std::string::npos) return;
    absl::StatusOr<TableRead> table = Read({name.database, name.table.substr(0, mark)});
    if (table.ok()) reads_.of_metadata_tables.push_back(*std::move(table));
  }

  void AddTable(const sql::QualifiedName& name, int depth) {
    const Name key(name.database, name.table);
    if (reads_.plan && !planned_.contains(key)) return;
    if (!seen_.insert(key).second) return;
    absl::StatusOr<TableRead> table = reads_.plan ? std::move(planned_[key]) : Read(name);
    if (!table.ok()) return;
    if (lake::IsView(table->definition) && depth < kMaxViewsDeep) {
      const absl::StatusOr<sql::ViewText> view = lake::ViewTextOf(table->definition);
      if (view.ok()) Add(sql::OutlineOf(view->query, view->database), depth + 1);
    }
    reads_.tables.push_back(*std::move(table));
  }

  const Session session_;
  QueryReads& reads_;
  std::map<Name, TableRead> planned_;
  std::set<Name> seen_;
};

}  // namespace

bool QueryReads::IsNarrowed() const {
  return std::ranges::any_of(tables, [](const TableRead& table) { return table.rights.IsNarrowed(); });
}

QueryReads FindReads(const Session& session, const Query& query) {
  QueryReads reads{
      .text = sql::WithMarks(sql::WithParameters(query.statement.text, query.statement.parameters), query.catalogs)};
  TableCollector collector(session, reads);
  const auto find = [&](const sql::QualifiedName& name) { return collector.Find(name); };
  absl::StatusOr<sql::Plan> plan = sql::PlanQuery(reads.text, query.database, absl::Now(), find);
  reads.why_no_plan = plan.status();
  if (plan.ok()) reads.plan = *std::move(plan);

  const sql::Outline outline = sql::OutlineOf(reads.text, query.database);
  collector.Add(outline, 0);
  collector.AddThoseOnlyPlanned();
  if (outline.inserts_into) {
    absl::StatusOr<TableRead> target = collector.Read(*outline.inserts_into);
    if (target.ok()) reads.inserts_into = *std::move(target);
  }
  return reads;
}

void RunningReads::Add(const std::shared_ptr<const QueryReads>& reads) {
  const std::lock_guard lock(mutex_);
  std::erase_if(reads_, [](const auto& other) { return other.expired(); });
  reads_.push_back(reads);
}

std::vector<std::shared_ptr<const QueryReads>> RunningReads::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<const QueryReads>> all;
  for (const auto& reads : reads_) {
    if (auto held = reads.lock()) all.push_back(std::move(held));
  }
  return all;
}

bool RunningReads::Reads(const sql::QualifiedName& name) const {
  const auto is_it = [&](const TableRead& table) { return table.Is(name); };
  return std::ranges::any_of(All(), [&](const auto& reads) { return std::ranges::any_of(reads->tables, is_it); });
}

bool RunningReads::InsertsInto(const sql::QualifiedName& name) const {
  return std::ranges::any_of(All(),
                             [&](const auto& reads) { return reads->inserts_into && reads->inserts_into->Is(name); });
}

}  // namespace gluepot::athena
