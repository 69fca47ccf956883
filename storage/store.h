#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/status/statusor.h"
#include "storage/batch.h"
#include "storage/view.h"

namespace rocksdb {
class Env;
}

namespace gluepot::storage {

class DataFolder;
class Engine;

struct StoreOptions {
  // Absent: keep everything in memory.
  std::optional<std::filesystem::path> data_dir;
  // What RocksDB reaches the data folder through. Null for the machine's own file system.
  std::shared_ptr<rocksdb::Env> env;
};

// An ordered key-value store with snapshots and atomic, durable writes. Thread-safe.
class Store {
 public:
  // Creates the data folder if need be. One that is in use, damaged, not ours or too new is refused and left as it is.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const StoreOptions& options);
  ~Store();

  // The store as it is now. The view must not outlive the store.
  View Read() const;

  // After a write has failed, reopens the store if the disk works again. Call it before taking the view for a batch,
  // and while holding no other. Reads go on meanwhile.
  absl::Status PrepareToWrite();

 private:
  Store() = default;
  absl::Status OpenFolder(const std::filesystem::path& path);
  absl::Status ProbeDisk();
  absl::Status Reopen();
  std::shared_ptr<Engine> engine() const;
  void Use(std::shared_ptr<Engine> engine);

  std::unique_ptr<DataFolder> folder_;  // Null in memory.
  std::shared_ptr<rocksdb::Env> env_;
  std::string path_;

  mutable std::mutex engine_mutex_;
  std::shared_ptr<Engine> engine_;

  std::mutex reopen_mutex_;
  std::shared_ptr<Engine> failed_engine_;  // Until its last view has gone.
};

}  // namespace gluepot::storage
