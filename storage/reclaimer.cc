#include "storage/reclaimer.h"

#include <utility>

#include "storage/engine.h"
#include "storage/key_codec.h"

namespace gluepot::storage {
namespace {

// Listings step over the names of dropped tables and databases until these are compacted away.
constexpr int kDropsPerMetaCompaction = 256;

// If this fails, RocksDB's own compactions get there later.
void Compact(Engine& engine, Family family, const rocksdb::Slice* begin, const rocksdb::Slice* end) {
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  engine.db().CompactRange(options, engine.handle(family), begin, end);
}

}  // namespace

Reclaimer::Reclaimer(Engine& engine) : engine_(engine), thread_([this] { Run(); }) {}

Reclaimer::~Reclaimer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  engine_.db().DisableManualCompaction();
  thread_.join();
}

void Reclaimer::NoteDrops(int drops, std::vector<DroppedRange> ranges) {
  if (drops == 0 && ranges.empty()) return;
  const std::lock_guard lock(mutex_);
  drops_ += drops;
  for (DroppedRange& range : ranges) ranges_.push_back(std::move(range));
  if (HasWork()) changed_.notify_one();
}

bool Reclaimer::HasWork() const { return !ranges_.empty() || drops_ >= kDropsPerMetaCompaction; }

void Reclaimer::Run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || HasWork(); });
    if (stopping_) return;
    const std::vector<DroppedRange> ranges = std::exchange(ranges_, {});
    drops_ = 0;
    lock.unlock();
    engine_.Flush();
    for (const DroppedRange& range : ranges) {
      const std::string prefix_end = PrefixEnd(range.prefix);
      const rocksdb::Slice begin = range.prefix;
      const rocksdb::Slice end = prefix_end;
      Compact(engine_, range.family, &begin, &end);
    }
    Compact(engine_, Family::kMeta, nullptr, nullptr);
    lock.lock();
  }
}

}  // namespace gluepot::storage
