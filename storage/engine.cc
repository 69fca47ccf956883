#include "storage/engine.h"

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>

#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"

namespace gluepot::storage {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kBlockCacheBytes = 192 * kMiB;
constexpr size_t kWriteBufferBytes = 96 * kMiB;

// In the order of Family. Part of the data format.
constexpr const char* kFamilyNames[] = {"default", "details", "rows", "order", "indexes"};

// Faults reach the caller as statuses. A log file would be written even by an open that is refused.
class SilentLogger : public rocksdb::Logger {
 public:
  SilentLogger() : rocksdb::Logger(rocksdb::InfoLogLevel::HEADER_LEVEL) {}
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::DBOptions DatabaseOptions(bool create) {
  rocksdb::DBOptions options;
  options.create_if_missing = create;
  options.create_missing_column_families = create;
  options.info_log = std::make_shared<SilentLogger>();
  // The default mode takes damage in the middle of the log for its end, and opens without the writes after it.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.db_write_buffer_size = kWriteBufferBytes;
  options.max_total_wal_size = 2 * kWriteBufferBytes;
  options.allow_fallocate = false;
  options.max_file_opening_threads = 1;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

std::vector<rocksdb::ColumnFamilyDescriptor> FamilyOptions() {
  const std::shared_ptr<rocksdb::Cache> cache = rocksdb::NewLRUCache(kBlockCacheBytes, /*num_shard_bits=*/3);
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  for (const Family family : kFamilies) {
    rocksdb::BlockBasedTableOptions table;
    table.block_cache = cache;
    table.block_size = size_t{16} * 1024;
    if (family == Family::kRows) table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    rocksdb::ColumnFamilyOptions options;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options.compression = rocksdb::kLZ4Compression;
    options.write_buffer_size = 32 * kMiB;
    families.emplace_back(kFamilyNames[static_cast<size_t>(family)], options);
  }
  return families;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Engine>> Engine::OpenInMemory() {
  return Open("/gluepot", Mode::kCreate, std::unique_ptr<rocksdb::Env>(rocksdb::NewMemEnv(rocksdb::Env::Default())));
}

absl::StatusOr<std::unique_ptr<Engine>> Engine::OpenOnDisk(const std::filesystem::path& path, bool create) {
  // An ordinary open changes the folder even when it fails.
  if (!create) RETURN_IF_ERROR(Open(path.string(), Mode::kReadOnly, nullptr).status());
  ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine,
                   Open(path.string(), create ? Mode::kCreate : Mode::kExisting, nullptr));
  engine->flush_on_close_ = true;
  return engine;
}

absl::StatusOr<std::unique_ptr<Engine>> Engine::Open(const std::string& path, Mode mode,
                                                     std::unique_ptr<rocksdb::Env> env) {
  auto engine = std::make_unique<Engine>();
  engine->env_ = std::move(env);
  rocksdb::DBOptions options = DatabaseOptions(mode == Mode::kCreate);
  if (engine->env_ != nullptr) options.env = engine->env_.get();
  rocksdb::DB* db = nullptr;
  const rocksdb::Status status =
      mode == Mode::kReadOnly ? rocksdb::DB::OpenForReadOnly(options, path, FamilyOptions(), &engine->handles_, &db)
                              : rocksdb::DB::Open(options, path, FamilyOptions(), &engine->handles_, &db);
  if (!status.ok()) return absl::InternalError(status.ToString());
  engine->db_.reset(db);
  return engine;
}

Engine::~Engine() {
  if (flush_on_close_) Flush();  // Or the next start spends its time replaying the log.
  for (rocksdb::ColumnFamilyHandle* family : handles_) db_->DestroyColumnFamilyHandle(family);
}

absl::Status Engine::Write(rocksdb::WriteBatch& batch) {
  rocksdb::WriteOptions options;
  options.sync = true;
  const rocksdb::Status status = db_->Write(options, &batch);
  if (status.ok()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("Cannot write to the data folder: ", status.ToString()));
}

// If this fails, the log still holds the writes.
void Engine::Flush() {
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  db_->Flush(options, handles_);
}

absl::Status ReadStatus(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("Cannot read from the data folder: ", status.ToString()));
}

}  // namespace gluepot::storage
