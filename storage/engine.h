// The open RocksDB database. Private to storage/.
#pragma once

#include <rocksdb/db.h>

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "storage/batch.h"
#include "storage/damage.h"
#include "storage/journals.h"
#include "storage/key_layout.h"
#include "storage/tuning.h"

namespace gluepot::storage {

class DeletedKeys;
class Draft;
class Reclaimer;

class Engine {
 public:
  // Only kReadOnly is sure to change nothing at `path`. The others may, even when they fail.
  enum class Mode { kCreate, kReadOnly, kExisting };
  // `damage` must outlive the engine.
  static absl::StatusOr<std::shared_ptr<Engine>> Open(
      rocksdb::DBOptions options, const std::string& path, Mode mode, DamageWatch& damage,
      const std::vector<rocksdb::ColumnFamilyDescriptor>& families = FamilyOptions());
  explicit Engine(DamageWatch& damage);
  ~Engine();

  rocksdb::DB& db() const { return *db_; }
  rocksdb::ColumnFamilyHandle* handle(Family family) const { return handles_[static_cast<size_t>(family)]; }
  DamageWatch& damage() const { return damage_; }
  Journals& journals() { return journals_; }

  uint64_t TableFileBytes() const;
  uint64_t UnflushedBytes() const;
  // Reads every block of every table file from the disk.
  std::vector<DamagedFile> FindDamagedFiles() const;

  // Ends writes, flushes and compactions for good, so that the files stay as they are. Reads go on.
  void Halt();
  bool halted() const { return halted_; }
  bool is_read_only() const { return reclaimer_ == nullptr; }

  // Once a write has failed, the end of the log is in doubt, so this engine takes no more.
  bool writable() const { return writable_; }
  // A write that would use up the room for deleting is refused, which is no failure: the engine stays writable.
  absl::Status Write(rocksdb::WriteBatch& batch, const Debris& debris);
  // Returns once the reclaimer has been told of every write that a reader can see now.
  void AwaitWrites();
  // For a store in memory, before its first write.
  void KeepNoLog() { keeps_log_ = false; }

  // Reads at `snapshot`, and through `draft` unless that is null.
  rocksdb::Status Get(const rocksdb::Snapshot* snapshot, const Draft* draft, Family family, const rocksdb::Slice& key,
                      rocksdb::PinnableSlice& value) const;

  // A reader had to step over many deleted keys. If they are recent, this has them compacted away.
  void NoteTombstones(Family family);

  // Moves recent writes into table files. Done for all families, that frees the write-ahead log. If that fails, the log
  // still holds them, and the engine is no longer writable.
  bool Flush(absl::Span<const Family> families = kFamilies);

 private:
  class Listener;
  absl::Status RequireRoom(uint64_t bytes);
  void MakeRoom();
  absl::Status Apply(rocksdb::WriteBatch& batch, const Debris& debris, const DeletedKeys& deleted);
  bool StartFlush(absl::Span<const Family> families);
  uint64_t Sum(const std::string& property) const;

  DamageWatch& damage_;
  std::atomic<bool> background_failed_ = false;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
  std::unique_ptr<rocksdb::DB> db_;
  std::atomic<bool> writable_ = false;
  std::atomic<bool> halted_ = false;
  std::atomic<uint64_t> incoming_bytes_ = 0;  // Of the writes under way.
  std::atomic<uint64_t> written_bytes_ = 0;
  std::atomic<uint64_t> flushed_bytes_ = 0;  // Of those written.
  bool keeps_log_ = true;
  Journals journals_;
  // Keeps a flush from starting between a failed write and its being noted. RocksDB 7.8 would abort.
  // Unlike a std::shared_mutex, it lets no stream of writes starve a flush.
  absl::Mutex switch_mutex_;
  std::unique_ptr<Reclaimer> reclaimer_;
};

inline rocksdb::Slice ToSlice(absl::string_view bytes) { return {bytes.data(), bytes.size()}; }
inline absl::string_view ToView(const rocksdb::Slice& bytes) { return {bytes.data(), bytes.size()}; }

struct Change {
  enum class Kind { kPut, kDelete, kDeleteRange };
  Kind kind;
  Family family;
  absl::string_view key;
  absl::string_view value;  // Or the end of the range.
};
void ForEachChange(const Engine& engine, const rocksdb::WriteBatch& batch,
                   absl::FunctionRef<void(const Change&)> visit);

// Their paths, by their numbers.
std::map<uint64_t, std::string> TableFiles(rocksdb::DB& db);

rocksdb::ReadOptions ReadAt(const rocksdb::Snapshot* snapshot);

// Whether a file is damaged, or the disk failed to read it.
bool IsUnreadable(const rocksdb::Status& status);

absl::Status ToStatus(const rocksdb::Status& status);
absl::Status ReadStatus(const rocksdb::Status& status);
absl::Status WriteError(absl::string_view cause);

}  // namespace gluepot::storage
