#include "server/aids/log/filter_warnings.h"

#include "server/filter/warnings.h"
#include "server/partitions/partition_query.h"
#include "server/partitions/value_sample.h"

namespace gluepot::aids {

FilterWarnings::FilterWarnings(const catalog::Call& call, absl::Span<const LoggedCall> calls)
    : is_restricted_(call.caller.has_policy || !call.caller.identity.empty()) {
  std::map<FilteredTable, WarningsByFilter> logged_tables;
  for (const LoggedCall& logged : calls) {
    if (const auto table = TableToSample(logged)) logged_tables[*table].try_emplace(logged.subject.expression);
  }
  for (auto& [table, warnings] : logged_tables) {
    const std::optional<catalog::OpenTable> open = ReadFilteredTable(call, table);
    if (!open) continue;
    FindFilterWarnings(*open, partitions::kSampledPartitions, warnings).IgnoreError();
    by_table_.emplace(table, std::move(warnings));
  }
}

const std::vector<std::string>& FilterWarnings::Of(const LoggedCall& logged) const {
  static const std::vector<std::string> none;
  const std::optional<FilteredTable> table = TableToSample(logged);
  if (!logged.scan || !table) return none;
  const std::vector<std::string>& kept = logged.scan->warnings;
  const auto sampled = by_table_.find(*table);
  if (sampled == by_table_.end()) return is_restricted_ ? none : kept;
  const std::vector<std::string>& found = sampled->second.at(logged.subject.expression);
  return found.size() < kept.size() ? kept : found;
}

std::optional<catalog::OpenTable> ReadFilteredTable(const catalog::Call& call, const FilteredTable& table) {
  absl::StatusOr<catalog::OpenTable> open = catalog::ReadTable(call, {table.database, table.name});
  if (!open.ok() || open->table.owner.table != table.id) return std::nullopt;
  return *std::move(open);
}

absl::Status FindFilterWarnings(const catalog::OpenTable& open, int sampled, WarningsByFilter& warnings) {
  std::map<std::string, filter::Filter> filters;
  filter::SampleNeeds needs;
  for (const auto& entry : warnings) {
    const auto query = partitions::PartitionQuery::Plan(open.table, entry.first);
    if (query.ok()) needs.Add(filters.emplace(entry.first, query->filter()).first->second);
  }
  ASSIGN_OR_RETURN(const auto values,
                   partitions::SampleValues(open.transaction.view(), open.table, std::move(needs), sampled));
  for (const auto& [expression, filter] : filters) warnings[expression] = filter::FindWarnings(filter, values);
  return absl::OkStatus();
}

}  // namespace gluepot::aids
