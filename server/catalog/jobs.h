// Work that goes on after its call has been answered, each on a thread of its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/catalog/caller.h"
#include "server/threads/thread.h"

namespace gluepot::catalog {

// How far a job has come. Others read it while the job writes.
struct Progress {
  std::atomic<int64_t> files_seen = 0;
  std::atomic<int64_t> partitions_done = 0;
};

// Each job belongs to one account and region. Thread-safe. Its destructor stops every job and waits for it.
class Jobs {
 public:
  // Of the jobs that have not ended: whether each has been asked to stop.
  using States = std::map<uint64_t, bool>;

  using Work = std::function<void(const std::stop_token&, Progress&)>;

  ~Jobs();

  // Fails if there is no thread to be had. An exception from `work` is logged, and ends only its job.
  absl::Status Start(const Caller& owner, uint64_t id, Work work);
  void Stop(uint64_t id);
  void AwaitEnd(uint64_t id);
  // Null if the job is long over.
  std::shared_ptr<const Progress> ProgressOf(uint64_t id);

  // The jobs of the owner's catalog. No job starts or ends while `meanwhile` runs.
  States Read(const Caller& owner, absl::FunctionRef<void()> meanwhile = [] {});

  // One caller for each catalog that has a job.
  std::vector<Caller> Owners();

 private:
  struct Job {
    Caller owner;
    std::shared_ptr<Progress> progress = std::make_shared<Progress>();
    std::stop_source stop;
    threads::Thread thread;
    bool ended = false;
  };

  std::mutex mutex_;
  std::condition_variable job_ended_;
  std::map<uint64_t, Job> jobs_;
};

}  // namespace gluepot::catalog
