// Finds the warnings of logged filters, and keeps them in the log. Most need a sample of the table's values, so that is
// put off until the log is read or the values may go. The call that asks only opens the tables as they are then, and
// another thread samples them.
#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "server/aids/log/request_log.h"
#include "server/catalog/catalog.h"
#include "server/catalog/links.h"

namespace gluepot::aids {

// Nothing if the table has gone or is hidden from the caller, even if another has its name.
std::optional<catalog::OpenTable> ReadFilteredTable(const catalog::Call& call, const FilteredTable& table);

// Each method sees to all the new filters in the log of `owner`, since a link can lead to any table.
// Thread-safe. Its destructor waits for the work that is under way.
class WarningKeeper {
 public:
  WarningKeeper(catalog::Catalog& catalog, RequestLog& log) : catalog_(catalog), log_(log) {}

  // Before values may go. It waits only if much work is under way already.
  void Start(const catalog::Caller& owner);
  // Leaves the filters for later rather than wait.
  void StartUnlessBusy(const catalog::Caller& owner);
  // Returns a sequence number, below which every call in the log has its warnings.
  int64_t Finish(const catalog::Caller& owner);

 private:
  // These need `mutex_`. It is held from taking the filters to opening their tables, or a second deletion could find
  // them taken and run in between.
  int64_t StartLocked(const catalog::Caller& owner);
  bool IsBusy();

  catalog::Catalog& catalog_;
  RequestLog& log_;
  std::mutex mutex_;
  std::deque<std::shared_future<void>> work_;
};

}  // namespace gluepot::aids
