// The open RocksDB database and how it is configured. Private to storage/.
#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "storage/key_layout.h"

namespace gluepot::storage {

class Engine {
 public:
  static absl::StatusOr<std::unique_ptr<Engine>> OpenInMemory();
  // Unless `create` is set, changes nothing at `path` if it fails.
  static absl::StatusOr<std::unique_ptr<Engine>> OpenOnDisk(const std::filesystem::path& path, bool create);
  ~Engine();

  rocksdb::DB& db() const { return *db_; }
  rocksdb::ColumnFamilyHandle* handle(Family family) const { return handles_[static_cast<size_t>(family)]; }

  absl::Status Write(rocksdb::WriteBatch& batch);

  // Moves all families' recent writes into table files, which frees the write-ahead log.
  void Flush();

 private:
  enum class Mode { kCreate, kReadOnly, kExisting };
  static absl::StatusOr<std::unique_ptr<Engine>> Open(const std::string& path, Mode mode,
                                                      std::unique_ptr<rocksdb::Env> env);

  std::unique_ptr<rocksdb::Env> env_;  // Null for the machine's own.
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
  bool flush_on_close_ = false;
};

inline rocksdb::Slice ToSlice(absl::string_view bytes) { return {bytes.data(), bytes.size()}; }
inline absl::string_view ToView(const rocksdb::Slice& bytes) { return {bytes.data(), bytes.size()}; }

absl::Status ReadStatus(const rocksdb::Status& status);

}  // namespace gluepot::storage
