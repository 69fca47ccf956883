// The latest calls to each catalog, other than those of Admin.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "server/calls/subject.h"
#include "server/catalog/caller.h"
#include "server/catalog/limits.h"
#include "server/catalog/reply.h"

namespace gluepot::aids {

// Hashes of the NextToken that a page of GetPartitions was asked with, and of the one that it gave. 0 stands for none.
struct PageTokens {
  size_t asked = 0;
  size_t given = 0;
};

struct LoggedCall {
  absl::Time start;
  absl::Duration elapsed;
  std::string operation;
  calls::Subject subject;
  std::string exception;  // Empty for a success.
  std::string message;
  std::string hint;
  std::optional<catalog::ScanReport> scan;
  int64_t left_out = 0;  // Items of a listing that its caller may not see.
  PageTokens tokens;
  std::vector<std::string> warnings;  // Of its filter, once WarningKeeper has found them.
  std::string host_account;           // Whose catalog the call was for, if not that of the log's account.
};

// The folded names that a call gave, which may be a link's, and the id of the table that they led to.
struct FilteredTable {
  auto operator<=>(const FilteredTable&) const = default;

  std::string host_account;
  std::string database;
  std::string name;
  uint64_t id = 0;
};

// Nothing, unless the call began a listing whose filter could get a warning.
std::optional<FilteredTable> TableToSample(const LoggedCall& call);

struct LoggedFilter {
  int64_t sequence = 0;
  std::string expression;
};
using FiltersByTable = std::map<FilteredTable, std::vector<LoggedFilter>>;

struct RequestLogLimits {
  // A call counts for more than it takes in a reply, so a whole log fits one.
  size_t bytes_per_catalog = catalog::kReplyBytes;
  size_t bytes = size_t{32} << 20;
  size_t catalogs = 10'000;
};

// A full log drops its oldest calls. When all together are full, the one that has been idle longest drops all of its.
// Thread-safe.
class RequestLog {
 public:
  explicit RequestLog(const RequestLogLimits& limits = {}) : limits_(limits) {}

  // Cuts long texts, which must be UTF-8.
  void Record(const catalog::Caller& caller, LoggedCall call);

  struct Excerpt {
    std::vector<LoggedCall> calls;
    int64_t first_sequence = 1;
    // Never too low. Once there have been more catalogs than the limit, it can be too high.
    int64_t dropped = 0;
  };
  // Of the calls whose sequence number is below `end`.
  Excerpt Newest(const catalog::Caller& caller, size_t count, int64_t end = std::numeric_limits<int64_t>::max());

  struct NewFilters {
    FiltersByTable by_table;
    int64_t end = 1;  // The filters of all calls below this sequence number have now been taken.
  };
  // Gives each filter once.
  NewFilters TakeFilters(const catalog::Caller& caller);

  // Does nothing if the log no longer has that call.
  void KeepWarnings(const catalog::Caller& caller, int64_t sequence, std::vector<std::string> warnings);

  // The catalogs whose logs hold or have dropped a call.
  std::vector<catalog::Caller> Called();

  void Clear(const catalog::Caller& caller);
  void ClearAll();

 private:
  struct Log {
    catalog::Caller catalog;
    std::deque<LoggedCall> calls;
    size_t bytes = 0;
    int64_t next_sequence = 1;
    int64_t dropped = 0;
    int64_t first_untaken = 1;

    int64_t FirstSequence() const { return next_sequence - std::ssize(calls); }
  };
  using Logs = std::list<Log>;

  Logs::iterator FindOrAdd(const catalog::Caller& caller);
  void DropCalls(Logs::iterator log);
  void KeepWithinLimits(Log& log);
  Logs& ListOf(const Log& log) { return log.calls.empty() ? empty_ : filled_; }

  const RequestLogLimits limits_;
  std::mutex mutex_;
  // The most recently used first.
  Logs filled_;
  Logs empty_;
  absl::flat_hash_map<std::string, Logs::iterator> by_catalog_;
  size_t bytes_ = 0;
  int64_t most_forgotten_ = 0;  // The most calls that any catalog without a log may have had.
};

}  // namespace gluepot::aids
