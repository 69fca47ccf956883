#include "storage/store.h"

#include <thread>

#include "proto/status_macros.h"
#include "storage/data_folder.h"
#include "storage/engine.h"

namespace gluepot::storage {
namespace {

using Mode = Engine::Mode;

// Reopening replays the log twice, so it is tried only once the disk has taken this much.
constexpr size_t kProbeBytes = size_t{64} << 10;

constexpr std::chrono::milliseconds kPauseForViews(10);
constexpr int kMaxPausesForViews = 500;

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const StoreOptions& options) {
  std::unique_ptr<Store> store(new Store);
  if (options.data_dir) {
    store->env_ = options.env ? options.env : std::shared_ptr<rocksdb::Env>(rocksdb::Env::Default(), [](auto*) {});
    RETURN_IF_ERROR(store->OpenFolder(*options.data_dir));
    return store;
  }
  store->env_.reset(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  store->path_ = "/gluepot";
  ASSIGN_OR_RETURN(store->engine_, Engine::Open(*store->env_, store->path_, Mode::kCreate));
  return store;
}

absl::Status Store::OpenFolder(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(folder_, DataFolder::Claim(path));
  path_ = folder_->store_path().string();
  if (!folder_->is_new()) {
    const auto trial = Engine::Open(*env_, path_, Mode::kReadOnly);
    const absl::Status status = trial.ok() ? (*trial)->VerifyIfSmall() : trial.status();
    if (!status.ok()) return folder_->Refusal("it is damaged or unreadable: " + std::string(status.message()));
  }
  auto engine = Engine::Open(*env_, path_, folder_->is_new() ? Mode::kCreate : Mode::kExisting);
  if (!engine.ok()) return folder_->Refusal(engine.status().message());
  engine_ = *std::move(engine);
  return folder_->MarkCreated();
}

Store::~Store() {
  // Or the next start spends its time replaying the log.
  if (folder_ != nullptr && engine_ != nullptr) engine_->Flush();
}

View Store::Read() const { return View(engine()); }

absl::Status Store::PrepareToWrite() {
  if (engine()->writable()) return absl::OkStatus();
  const std::lock_guard lock(reopen_mutex_);
  if (engine()->writable()) return absl::OkStatus();
  const absl::Status status = Reopen();
  return status.ok() ? status : WriteError(status.message());
}

absl::Status Store::ProbeDisk() {
  const std::string probe = path_ + "/probe";
  const rocksdb::Status status =
      rocksdb::WriteStringToFile(env_.get(), std::string(kProbeBytes, 'x'), probe, /*should_sync=*/true);
  env_->DeleteFile(probe);
  return status.ok() ? absl::OkStatus() : absl::InternalError(status.ToString());
}

// RocksDB cannot resume after every kind of fault, but it always recovers as it would from a crash. A folder has one
// writable engine at a time, so a read-only one serves between the old and the new.
absl::Status Store::Reopen() {
  RETURN_IF_ERROR(ProbeDisk());
  if (failed_engine_ == nullptr) {
    engine()->Halt();
    ASSIGN_OR_RETURN(std::shared_ptr<Engine> reader, Engine::Open(*env_, path_, Mode::kReadOnly));
    failed_engine_ = engine();
    Use(std::move(reader));
  }
  for (int pauses = 0; failed_engine_.use_count() > 1; ++pauses) {
    if (pauses == kMaxPausesForViews) return absl::InternalError("waiting for a read that began before the fault");
    std::this_thread::sleep_for(kPauseForViews);
  }
  failed_engine_.reset();
  ASSIGN_OR_RETURN(std::shared_ptr<Engine> writer, Engine::Open(*env_, path_, Mode::kExisting));
  Use(std::move(writer));
  return absl::OkStatus();
}

std::shared_ptr<Engine> Store::engine() const {
  const std::lock_guard lock(engine_mutex_);
  return engine_;
}

void Store::Use(std::shared_ptr<Engine> engine) {
  const std::lock_guard lock(engine_mutex_);
  engine_.swap(engine);  // The old one closes after the lock is released.
}

}  // namespace gluepot::storage
