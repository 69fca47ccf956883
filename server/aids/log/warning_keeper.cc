#include "server/aids/log/warning_keeper.h"

#include <algorithm>
#include <chrono>

#include "server/aids/log/filter_warnings.h"
#include "server/partitions/value_sample.h"

namespace gluepot::aids {
namespace {

// A loop may list and delete partitions thousands of times, so each of its samples is small.
constexpr int kSampledBeforeDeletingPartitions = 2'000;

struct TableAsItWas {
  catalog::OpenTable open;
  std::vector<LoggedFilter> filters;
};

std::vector<TableAsItWas> OpenTablesOf(FiltersByTable filters, const catalog::Call& call) {
  // The caller may delete a table that it may not read.
  const catalog::Call own_work{call.catalog, call.caller, call.caller_gone};
  std::vector<TableAsItWas> tables;
  for (auto& [table, of_table] : filters) {
    std::optional<catalog::OpenTable> open = ReadFilteredTable(own_work, table);
    // Another account may have stopped sharing a link's target.
    if (!open || open->transaction.caller().account != call.caller.account) continue;
    tables.push_back({*std::move(open), std::move(of_table)});
  }
  return tables;
}

void KeepWarningsOf(std::vector<TableAsItWas> tables, int sampled, const catalog::Caller& caller, RequestLog& log) {
  // Each view is given up as soon as it has served.
  for (; !tables.empty(); tables.pop_back()) {
    const TableAsItWas& table = tables.back();
    WarningsByFilter warnings;
    for (const LoggedFilter& filter : table.filters) warnings.try_emplace(filter.expression);
    if (!FindFilterWarnings(table.open, sampled, warnings).ok()) continue;
    for (const LoggedFilter& filter : table.filters)
      log.KeepWarnings(caller, filter.sequence, warnings[filter.expression]);
  }
}

}  // namespace

void WarningKeeper::KeepBefore(const catalog::Call& call, calls::Deletes deletes) {
  if (deletes == calls::Deletes::kNothing) return;
  // It is held from here, or a second deletion could find the filters taken and run before their tables are open.
  const std::lock_guard lock(mutex_);
  FiltersByTable filters = log_.TakeFilters(call.caller, deletes);
  // A store that must be reopened would wait for the views that are opened here.
  if (filters.empty() || !call.catalog.PrepareToWrite().ok()) return;
  const int sampled =
      deletes == calls::Deletes::kTables ? partitions::kSampledPartitions : kSampledBeforeDeletingPartitions;
  std::erase_if(work_, [](const std::shared_future<void>& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  work_.push_back(std::async(std::launch::async, KeepWarningsOf, OpenTablesOf(std::move(filters), call), sampled,
                             call.caller, std::ref(log_))
                      .share());
}

void WarningKeeper::Await() {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_future<void>> under_way = work_;
  lock.unlock();
  for (const std::shared_future<void>& work : under_way) work.wait();
}

}  // namespace gluepot::aids
