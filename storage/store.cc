#include "storage/store.h"

#include "proto/status_macros.h"
#include "storage/data_folder.h"
#include "storage/engine.h"
#include "storage/reclaimer.h"

namespace gluepot::storage {

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const StoreOptions& options) {
  if (!options.data_dir) {
    ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine, Engine::OpenInMemory());
    return std::unique_ptr<Store>(new Store(nullptr, std::move(engine)));
  }
  ASSIGN_OR_RETURN(std::unique_ptr<DataFolder> folder, DataFolder::Claim(*options.data_dir));
  absl::StatusOr<std::unique_ptr<Engine>> engine = Engine::OpenOnDisk(folder->store_path(), folder->is_new());
  if (!engine.ok()) return folder->Refusal(engine.status().message());
  RETURN_IF_ERROR(folder->MarkCreated());
  return std::unique_ptr<Store>(new Store(std::move(folder), *std::move(engine)));
}

Store::Store(std::unique_ptr<DataFolder> folder, std::unique_ptr<Engine> engine)
    : folder_(std::move(folder)), engine_(std::move(engine)), reclaimer_(std::make_unique<Reclaimer>(*engine_)) {}

Store::~Store() = default;

View Store::Read() const { return View(*engine_); }

Batch Store::NewBatch() const { return Batch(*engine_); }

absl::Status Store::Write(Batch& batch) {
  if (batch.writes_ == nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(engine_->Write(*batch.writes_));
  reclaimer_->NoteDrops(batch.drops_, std::move(batch.dropped_ranges_));
  return absl::OkStatus();
}

}  // namespace gluepot::storage
