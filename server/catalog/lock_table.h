#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <string>

namespace gluepot::catalog {

// Shared and exclusive locks by name. They are granted in order of arrival, so that a backfill which retakes its
// lock at once cannot starve a writer, nor a stream of shared holders an exclusive one.
class LockTable {
 public:
  enum class Mode { kShared, kExclusive };

 private:
  struct Claim {
    explicit Claim(Mode claimed) : mode(claimed) {}
    Mode mode;
    bool granted = false;
    std::condition_variable turn;
  };
  using Queues = std::map<std::string, std::list<Claim>>;

 public:
  // Holds its lock until it is destroyed.
  class Lock {
   public:
    Lock(Lock&& other) noexcept;
    ~Lock();

   private:
    friend class LockTable;
    Lock(LockTable& table, Queues::iterator queue, std::list<Claim>::iterator claim)
        : table_(&table), queue_(queue), claim_(claim) {}

    LockTable* table_;
    Queues::iterator queue_;
    std::list<Claim>::iterator claim_;
  };

  // Blocks until the lock is granted.
  Lock Acquire(const std::string& name, Mode mode);

 private:
  static void Grant(std::list<Claim>& queue);

  std::mutex mutex_;
  Queues queues_;
};

}  // namespace gluepot::catalog
