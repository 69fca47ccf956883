// Keeps the warnings of logged filters when the values that they depend on are deleted. The deleting call only opens
// the tables as they are before it, and another thread samples them.
#pragma once

#include <future>
#include <mutex>
#include <vector>

#include "server/aids/log/request_log.h"
#include "server/catalog/catalog.h"

namespace gluepot::aids {

// Thread-safe. Its destructor waits for the work that is under way.
class WarningKeeper {
 public:
  explicit WarningKeeper(RequestLog& log) : log_(log) {}

  // Before a call runs. It sees to all the new filters in the catalog's log, since a link can lead to any table.
  void KeepBefore(const catalog::Call& call, calls::Deletes deletes);

  // Returns when the log has the warnings that were to be kept so far.
  void Await();

 private:
  RequestLog& log_;
  std::mutex mutex_;
  std::vector<std::shared_future<void>> work_;
};

}  // namespace gluepot::aids
