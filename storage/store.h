#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "storage/batch.h"
#include "storage/view.h"

namespace gluepot::storage {

class DataFolder;
class Engine;
class Reclaimer;

struct StoreOptions {
  // Absent: keep everything in memory.
  std::optional<std::filesystem::path> data_dir;
};

// An ordered key-value store with snapshots and atomic, durable writes. Thread-safe.
class Store {
 public:
  // Creates the data folder if need be. One that is in use, damaged, not ours or too new is refused and left as it is.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const StoreOptions& options);
  ~Store();

  // The store as it is now. The view must not outlive the store.
  View Read() const;

  // Applies all of `batch` or none of it. On success it is on disk.
  absl::Status Write(Batch& batch);

  Batch NewBatch() const;

 private:
  Store(std::unique_ptr<DataFolder> folder, std::unique_ptr<Engine> engine);

  std::unique_ptr<DataFolder> folder_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Reclaimer> reclaimer_;
};

}  // namespace gluepot::storage
