#include "server/threads/full_stack.h"

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/threads/thread.h"

namespace gluepot::threads {
namespace {

size_t DefaultStackBytes() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

// A Thread that works for one caller.
class Deputy {
 public:
  Deputy() : thread_([this] { Serve(); }) {}

  ~Deputy() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
  }

  void Run(absl::FunctionRef<void()> work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [this] { return work_ == nullptr; });
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

 private:
  void Serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return work_ != nullptr || stopping_; });
      if (stopping_) return;
      lock.unlock();  // The caller touches nothing until `work_` is null.
      try {
        (*work_)();
      } catch (...) {
        thrown_ = std::current_exception();
      }
      lock.lock();
      work_ = nullptr;
      changed_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const absl::FunctionRef<void()>* work_ = nullptr;
  std::exception_ptr thrown_;
  bool stopping_ = false;
  Thread thread_;  // Last, so that it is joined first.
};

}  // namespace

absl::Status RunOnFullStack(absl::FunctionRef<void()> work) {
  static const bool default_is_enough = DefaultStackBytes() >= kStackBytes;
  if (default_is_enough) {
    work();
    return absl::OkStatus();
  }
  thread_local std::optional<Deputy> deputy;
  try {
    if (!deputy) deputy.emplace();
  } catch (const std::system_error& error) {
    return absl::UnavailableError(absl::StrCat("The server cannot start another thread: ", error.what()));
  }
  deputy->Run(work);
  return absl::OkStatus();
}

}  // namespace gluepot::threads
