#include "storage/room.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "proto/glue_error.h"
#include "storage/engine.h"

namespace gluepot::storage {
namespace {

// For the drops themselves, and the small files that RocksDB writes when it opens.
constexpr uint64_t kMarginBytes = uint64_t{2} << 20;
// In a large store, one compaction takes only some of the files.
constexpr uint64_t kMaxCompactionBytes = uint64_t{1} << 30;
// A write is on the disk once in the log, once more after a flush, and a third time during a compaction.
constexpr uint64_t kCopiesOfAWrite = 3;
// Above all that NeededToAdd can ask for a store with full write buffers.
constexpr uint64_t kPlentyBytes = kMaxCompactionBytes + (uint64_t{512} << 20);

constexpr const char* kEndOfRefusal = "with the room that is kept for deleting";

double InMiB(uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

std::optional<Room> Room::IfScarce(const Engine& engine, uint64_t incoming) {
  const std::string& path = engine.db().GetName();
  uint64_t free = 0;
  if (!engine.db().GetEnv()->GetFreeSpace(path, &free).ok()) return std::nullopt;
  if (free >= kPlentyBytes + kCopiesOfAWrite * incoming) return std::nullopt;
  return Room{.free = free, .in_table_files = engine.TableFileBytes(), .unflushed = engine.UnflushedBytes()};
}

uint64_t Room::NeededToCompact() const { return std::min(in_table_files, kMaxCompactionBytes) + unflushed; }

uint64_t Room::NeededToAdd(uint64_t bytes) const {
  // A flush of some families frees no log, so what is unflushed counts twice.
  return NeededToCompact() + unflushed + kCopiesOfAWrite * bytes + kMarginBytes;
}

absl::Status Room::Refusal(uint64_t bytes) const {
  return GlueError(
      kInternalService,
      absl::StrFormat("Cannot write to the data folder: %s: %.1f MiB are free, and this write needs %.1f MiB, %s",
                      std::strerror(ENOSPC), InMiB(free), InMiB(NeededToAdd(bytes)), kEndOfRefusal),
      "Reads, exports and deletes still work. Delete tables or snapshots, run `gluepot reset`, or free "
      "space on that disk.");
}

bool IsRefusedForRoom(const absl::Status& error) { return absl::EndsWith(error.message(), kEndOfRefusal); }

// RocksDB and the file system library both pass on the system's own words.
bool IsOutOfRoom(const absl::Status& error) {
  return absl::StrContains(error.message(), std::strerror(ENOSPC)) ||
         absl::StrContains(error.message(), std::strerror(EDQUOT));
}

}  // namespace gluepot::storage
