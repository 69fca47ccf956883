#include "server/catalog/lock_table.h"

#include <utility>

namespace gluepot::catalog {

LockTable::Lock LockTable::Acquire(const std::string& name, Mode mode) {
  std::unique_lock guard(mutex_);
  const Queues::iterator queue = queues_.try_emplace(name).first;
  const auto claim = queue->second.emplace(queue->second.end(), mode);
  Grant(queue->second);
  claim->turn.wait(guard, [&] { return claim->granted; });
  return {*this, queue, claim};
}

// Grants the first claim, and with a shared one all the shared ones directly behind it.
void LockTable::Grant(std::list<Claim>& queue) {
  for (Claim& claim : queue) {
    if (claim.mode == Mode::kExclusive && &claim != &queue.front()) return;
    if (!std::exchange(claim.granted, true)) claim.turn.notify_one();
    if (claim.mode == Mode::kExclusive) return;
  }
}

LockTable::Lock::Lock(Lock&& other) noexcept
    : table_(std::exchange(other.table_, nullptr)), queue_(other.queue_), claim_(other.claim_) {}

LockTable::Lock::~Lock() {
  if (table_ == nullptr) return;
  const std::lock_guard guard(table_->mutex_);
  queue_->second.erase(claim_);
  if (queue_->second.empty()) {
    table_->queues_.erase(queue_);
  } else {
    Grant(queue_->second);
  }
}

}  // namespace gluepot::catalog
