// Work that goes on after its call has been answered, each on a thread of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>

#include "absl/functional/function_ref.h"

namespace gluepot::lake {

// Thread-safe. Its destructor stops every job and waits for it.
class Jobs {
 public:
  // Of the jobs that have not ended: whether each has been asked to stop.
  using States = std::map<uint64_t, bool>;

  ~Jobs();

  void Start(uint64_t id, std::function<void(const std::stop_token&)> work);
  void Stop(uint64_t id);

  // No job starts or ends while `meanwhile` runs.
  States Read(absl::FunctionRef<void()> meanwhile = [] {});

 private:
  struct Job {
    std::jthread thread;
    bool ended = false;
  };

  std::mutex mutex_;
  std::map<uint64_t, Job> jobs_;
};

}  // namespace gluepot::lake
