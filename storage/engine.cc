#include "storage/engine.h"

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/listener.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/table_properties_collectors.h>
#include <rocksdb/version.h>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <thread>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "storage/reclaimer.h"

namespace gluepot::storage {
namespace {

// What DB::Open fills in.
using OpenedDb = std::conditional_t<ROCKSDB_MAJOR >= 10, std::unique_ptr<rocksdb::DB>, rocksdb::DB*>;

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kBlockCacheBytes = 192 * kMiB;
constexpr size_t kWriteBufferBytes = 96 * kMiB;

// Reading every block of a store this small adds little to the start. A larger one's damage shows when it is read.
constexpr uint64_t kMaxBytesVerifiedAtStart = 16 * kMiB;

// Faults reach the caller as statuses. A log file would be written even by an open that is refused.
class SilentLogger : public rocksdb::Logger {
 public:
  SilentLogger() : rocksdb::Logger(rocksdb::InfoLogLevel::HEADER_LEVEL) {}
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// After a fault the files must stay as they are until Store reopens them.
class NoAutomaticRecovery : public rocksdb::EventListener {
 public:
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recover) override {
    *recover = false;
  }
};

// glibc keeps a freed write buffer for the thread that filled it, so memory would grow with the number of writers.
class ReturnFreedMemory : public rocksdb::EventListener {
 public:
  void OnFlushCompleted(rocksdb::DB* /*db*/, const rocksdb::FlushJobInfo& /*flush*/) override {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
  }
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
  options.max_bgerror_resume_count = 0;
  options.listeners.push_back(std::make_shared<NoAutomaticRecovery>());
  options.listeners.push_back(std::make_shared<ReturnFreedMemory>());
  options.avoid_flush_during_shutdown = true;
  options.db_host_id = "";  // Or every table file would name this machine.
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
    rocksdb::ColumnFamilyOptions options;
    if (family == Family::kRows) {  // Rows are read by key, and every new one is first looked for in vain.
      table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
      table.block_restart_interval = 4;
      options.memtable_whole_key_filtering = true;
      options.memtable_prefix_bloom_size_ratio = 0.005;
    }
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options.compression = rocksdb::kLZ4Compression;
    options.write_buffer_size = 32 * kMiB;
    // Files dense with deletions slow the scans that cross them, so they are compacted first.
    options.table_properties_collector_factories.push_back(
        rocksdb::NewCompactOnDeletionCollectorFactory(/*sliding_window_size=*/1024, /*deletion_trigger=*/128));
    families.emplace_back(FamilyName(family), options);
  }
  return families;
}

}  // namespace

absl::StatusOr<std::shared_ptr<Engine>> Engine::Open(rocksdb::Env& env, const std::string& path, Mode mode) {
  auto engine = std::make_shared<Engine>();
  rocksdb::DBOptions options = DatabaseOptions(mode == Mode::kCreate);
  options.env = &env;
  OpenedDb db = nullptr;
  const rocksdb::Status status =
      mode == Mode::kReadOnly ? rocksdb::DB::OpenForReadOnly(options, path, FamilyOptions(), &engine->handles_, &db)
                              : rocksdb::DB::Open(options, path, FamilyOptions(), &engine->handles_, &db);
  if (!status.ok()) return absl::InternalError(status.ToString());
  engine->db_ = std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
  if (mode == Mode::kReadOnly) return engine;
  engine->writable_ = true;
  engine->reclaimer_ = std::make_unique<Reclaimer>(*engine);
  return engine;
}

Engine::Engine() = default;

Engine::~Engine() {
  reclaimer_.reset();
  for (rocksdb::ColumnFamilyHandle* family : handles_) db_->DestroyColumnFamilyHandle(family);
}

void Engine::Halt() { rocksdb::CancelAllBackgroundWork(db_.get(), /*wait=*/true); }

absl::Status Engine::VerifyIfSmall() {
  uint64_t bytes = 0;
  db_->GetAggregatedIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
  const rocksdb::Status status = bytes > kMaxBytesVerifiedAtStart ? rocksdb::Status::OK() : db_->VerifyChecksum();
  return status.ok() ? absl::OkStatus() : absl::DataLossError(status.ToString());
}

absl::Status Engine::Write(rocksdb::WriteBatch& batch, const Debris& debris) {
  const absl::ReaderMutexLock lock(&switch_mutex_);
  if (!writable_) return WriteError("an earlier write failed");
  rocksdb::WriteOptions options;
  options.sync = true;
  options.memtable_insert_hint_per_batch = true;
  if (const rocksdb::Status status = db_->Write(options, &batch); !status.ok()) {
    writable_ = false;
    return WriteError(status.ToString());
  }
  reclaimer_->Note(debris);
  return absl::OkStatus();
}

bool Engine::Flush() {
  {
    const absl::WriterMutexLock lock(&switch_mutex_);
    rocksdb::FlushOptions options;
    options.allow_write_stall = true;
    options.wait = false;
    if (writable_) writable_ = db_->Flush(options, handles_).ok();
  }
  const auto sum = [this](const std::string& property) {
    uint64_t value = 0;
    db_->GetAggregatedIntProperty(property, &value);
    return value;
  };
  while (writable_ && sum(rocksdb::DB::Properties::kNumImmutableMemTable) > 0) {
    if (sum(rocksdb::DB::Properties::kBackgroundErrors) > 0) writable_ = false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return writable_;
}

absl::Status ReadStatus(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("Cannot read from the data folder: ", status.ToString()));
}

absl::Status WriteError(absl::string_view cause) {
  return GlueError(
      kInternalService, absl::StrCat("Cannot write to the data folder: ", cause),
      "Reads still work, and no acknowledged write is lost. Writes resume once the disk takes them again.");
}

}  // namespace gluepot::storage
