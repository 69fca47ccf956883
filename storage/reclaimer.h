#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "storage/batch.h"

namespace gluepot::storage {

// Compacts, in the background, what drops leave behind: it holds disk space and its tombstones slow reads.
class Reclaimer {
 public:
  explicit Reclaimer(Engine& engine);
  ~Reclaimer();

  // Reports a write that dropped `drops` owners and deleted `ranges` wholesale.
  void NoteDrops(int drops, std::vector<DroppedRange> ranges);

 private:
  bool HasWork() const;
  void Run();

  Engine& engine_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<DroppedRange> ranges_;
  int drops_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace gluepot::storage
