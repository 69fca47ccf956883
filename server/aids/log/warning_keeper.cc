#include "server/aids/log/warning_keeper.h"

#include <chrono>
#include <map>

#include "server/filter/warnings.h"
#include "server/partitions/partition_query.h"
#include "server/partitions/value_sample.h"

namespace gluepot::aids {
namespace {

constexpr size_t kMostSamplingThreads = 4;

struct TableAsItWas {
  catalog::OpenTable open;
  std::vector<LoggedFilter> filters;
};

// The calls were allowed, so this is the server's own work, whoever asks for it.
std::vector<TableAsItWas> OpenTablesOf(FiltersByTable filters, catalog::Catalog& store, const catalog::Caller& owner) {
  const auto never_gone = [] { return false; };
  std::vector<TableAsItWas> tables;
  for (auto& [table, of_table] : filters) {
    const catalog::Caller root{.account = table.host_account.empty() ? owner.account : table.host_account,
                               .region = owner.region};
    if (auto open = ReadFilteredTable({store, root, never_gone}, table))
      tables.push_back({*std::move(open), std::move(of_table)});
  }
  return tables;
}

using WarningsByFilter = std::map<std::string, std::vector<std::string>>;

// From one sample of the table.
WarningsByFilter FindWarningsOf(const TableAsItWas& table) {
  std::map<std::string, filter::Filter> filters;
  filter::SampleNeeds needs;
  for (const LoggedFilter& logged : table.filters) {
    if (filters.contains(logged.expression)) continue;
    const auto query = partitions::PartitionQuery::Plan(table.open.table, logged.expression);
    if (query.ok()) needs.Add(filters.emplace(logged.expression, query->filter()).first->second);
  }
  const auto values = partitions::SampleValues(table.open.transaction.view(), table.open.table, std::move(needs));
  WarningsByFilter warnings;
  for (const auto& [expression, filter] : filters) {
    warnings[expression] =
        values.ok() ? filter::FindWarnings(filter, *values)
                    : std::vector{absl::StrCat("The filter could not be checked: ", values.status().message())};
  }
  return warnings;
}

void KeepWarningsOf(std::vector<TableAsItWas> tables, const catalog::Caller& owner, RequestLog& log) {
  // Each view is given up as soon as it has served.
  for (; !tables.empty(); tables.pop_back()) {
    WarningsByFilter warnings = FindWarningsOf(tables.back());
    for (const LoggedFilter& filter : tables.back().filters) {
      if (!warnings[filter.expression].empty()) log.KeepWarnings(owner, filter.sequence, warnings[filter.expression]);
    }
  }
}

}  // namespace

std::optional<catalog::OpenTable> ReadFilteredTable(const catalog::Call& call, const FilteredTable& table) {
  absl::StatusOr<catalog::OpenTable> open = catalog::ReadTable(call, {table.database, table.name});
  if (!open.ok() || open->table.owner.table != table.id) return std::nullopt;
  return *std::move(open);
}

void WarningKeeper::Start(const catalog::Caller& owner) {
  const std::lock_guard lock(mutex_);
  StartLocked(owner);
}

void WarningKeeper::StartUnlessBusy(const catalog::Caller& owner) {
  const std::lock_guard lock(mutex_);
  if (!IsBusy()) StartLocked(owner);
}

int64_t WarningKeeper::Finish(const catalog::Caller& owner) {
  std::unique_lock lock(mutex_);
  const int64_t end = StartLocked(owner);
  const std::deque<std::shared_future<void>> under_way = work_;
  lock.unlock();
  for (const std::shared_future<void>& work : under_way) work.wait();
  return end;
}

int64_t WarningKeeper::StartLocked(const catalog::Caller& owner) {
  RequestLog::NewFilters filters = log_.TakeFilters(owner);
  if (filters.by_table.empty()) return filters.end;
  if (IsBusy()) work_.front().wait();
  std::vector<TableAsItWas> tables = OpenTablesOf(std::move(filters.by_table), catalog_, owner);
  work_.push_back(std::async(std::launch::async, KeepWarningsOf, std::move(tables), owner, std::ref(log_)).share());
  return filters.end;
}

bool WarningKeeper::IsBusy() {
  std::erase_if(work_, [](const std::shared_future<void>& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  return work_.size() >= kMostSamplingThreads;
}

}  // namespace gluepot::aids
