#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/caller.h"
#include "server/catalog/names.h"
#include "server/partitions/index_gate.h"

namespace gluepot::catalog {
class Catalog;
}

namespace gluepot::partitions {

// The threads that finish CREATING and DELETING indexes, beginning with those that the last run left. Tables take
// turns, a step each. A catalog has one thread at a time, so waiting for its lock holds up no other.
class IndexWorker {
 public:
  IndexWorker(catalog::Catalog& catalog, IndexGate& gate);
  ~IndexWorker();

  IndexGate& gate() { return gate_; }

  // Takes one step now, in a transaction of its own. Returns whether work remains; none does if the table is gone.
  absl::StatusOr<bool> Advance(const catalog::Caller& caller, const catalog::TableName& name);

  void Schedule(const catalog::Caller& caller, const catalog::TableName& name);
  absl::Status ScheduleUnfinished(const catalog::Caller& caller);

 private:
  struct Job {
    catalog::Caller caller;
    catalog::TableName name;
  };

  absl::Status ScheduleLeftovers();
  void TakeBackReleasedJobs();
  std::deque<Job>::iterator NextJob();
  // Makes sure that a thread will see to the jobs that can run.
  void Wake();
  void Run();

  catalog::Catalog& catalog_;
  IndexGate& gate_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::deque<Job> held_;  // Their indexes are being kept in CREATING on purpose.
  bool stopping_ = false;
  std::set<std::string> busy_catalogs_;
  std::vector<std::thread> threads_;
};

}  // namespace gluepot::partitions
