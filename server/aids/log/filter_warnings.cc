#include "server/aids/log/filter_warnings.h"

#include "server/catalog/links.h"
#include "server/filter/warnings.h"
#include "server/partitions/partition_query.h"

namespace gluepot::aids {

const std::vector<std::string>& FilterWarnings::Of(const LoggedCall& logged) {
  static const std::vector<std::string> none;
  const calls::Subject& subject = logged.subject;
  if (!logged.scan || logged.scan->is_next_page || subject.expression.empty()) return none;
  const catalog::TableName name(subject.database, subject.table);
  const auto [entry, is_new] = found_.try_emplace({name.database, name.table, subject.expression});
  if (is_new) entry->second = Find(name, subject.expression);
  return entry->second.empty() ? logged.scan->warnings : entry->second;
}

absl::StatusOr<FilterWarnings::SampledTable> FilterWarnings::Sample(const catalog::TableName& name) const {
  ASSIGN_OR_RETURN(catalog::OpenTable open, catalog::ReadTable(call_, name));
  ASSIGN_OR_RETURN(partitions::ValuesByKey values, partitions::SampleValues(open.transaction.view(), open.table));
  return SampledTable{std::move(open.table), std::move(values)};
}

std::vector<std::string> FilterWarnings::Find(const catalog::TableName& name, const std::string& expression) {
  const auto [entry, is_new] = tables_.try_emplace({name.database, name.table});
  if (is_new) entry->second = Sample(name);
  if (!entry->second.ok()) return {};
  const auto query = partitions::PartitionQuery::Plan(entry->second->table, expression);
  if (!query.ok()) return {};
  return filter::FindWarnings(query->filter(), entry->second->values);
}

}  // namespace gluepot::aids
