#include "storage/salvage.h"

#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table_properties.h>

#include <algorithm>
#include <cstdio>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "proto/status_macros.h"
#include "storage/data_folder.h"
#include "storage/engine.h"
#include "storage/table_format.h"
#include "storage/tuning.h"

namespace gluepot::storage {
namespace {

namespace fs = std::filesystem;

// RocksDB tells only its log which records and files it passes over.
class LossRecorder : public rocksdb::Logger {
 public:
  explicit LossRecorder(std::vector<std::string>& losses)
      : rocksdb::Logger(rocksdb::InfoLogLevel::WARN_LEVEL), losses_(losses) {}
  using rocksdb::Logger::Logv;
  void Logv(const char* format, va_list arguments) override {
    char buffer[1024];
    std::vsnprintf(buffer, sizeof buffer, format, arguments);
    absl::string_view line = buffer;
    while (absl::StartsWith(line, "[") && absl::StrContains(line, "] ")) line.remove_prefix(line.find("] ") + 2);
    if (absl::StrContains(line, ": dropping ")) {
      losses_.push_back(absl::StrCat("Some of the latest writes are lost with a part of the write-ahead log: ", line));
    } else if (absl::StartsWith(line, "Table #") && absl::StrContains(line, ": ignoring ")) {
      losses_.push_back(absl::StrCat("What a table file held is lost, or as it was earlier: ", line));
    }
  }

 private:
  std::vector<std::string>& losses_;
};

rocksdb::DBOptions ForgivingOptions(std::vector<std::string>& losses) {
  rocksdb::DBOptions options = DatabaseOptions(*rocksdb::Env::Default());
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  options.info_log = std::make_shared<LossRecorder>(losses);
  return options;
}

// Fills `scratch` with links to the table files and logs of `store`. RepairDB learns of a family only from its table
// files, so each gets one more, which holds nothing.
absl::Status LinkFiles(const fs::path& store, const fs::path& scratch) try {
  fs::create_directory(scratch);
  uint64_t last_number = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(store)) {
    uint64_t number = 0;
    if (!absl::SimpleAtoi(file.path().stem().string(), &number)) continue;
    last_number = std::max(last_number, number);
    fs::create_symlink(fs::absolute(file.path()), scratch / file.path().filename());
  }
  DamageWatch unused;
  ASSIGN_OR_RETURN(const auto blank, Engine::Open(DatabaseOptions(*rocksdb::Env::Default()), scratch / "blank",
                                                  Engine::Mode::kCreate, unused));
  for (const Family family : kFamilies) {
    // Unlike a flush, this gives the file no sequence number, which a real file might have too.
    rocksdb::SstFileWriter file({}, blank->db().GetOptions(blank->handle(family)), blank->handle(family));
    RETURN_IF_ERROR(ToStatus(file.Open(scratch / absl::StrFormat("%06d.sst", ++last_number))));
    RETURN_IF_ERROR(ToStatus(file.Delete("")));
    RETURN_IF_ERROR(ToStatus(file.Finish()));
  }
  return absl::OkStatus();
} catch (const fs::filesystem_error& error) {
  return absl::InternalError(error.what());
}

}  // namespace

Salvage::Salvage() : source_(new Store) {}

Salvage::~Salvage() {
  source_.reset();
  builder_.reset();
  if (to_ == nullptr) return;
  std::error_code ignored;
  fs::remove_all(scratch_path(), ignored);
  to_->RemoveSpareStores();
}

absl::StatusOr<std::unique_ptr<Salvage>> Salvage::Begin(const fs::path& from, const fs::path& to) {
  std::unique_ptr<Salvage> salvage(new Salvage);
  ASSIGN_OR_RETURN(salvage->from_, DataFolder::ClaimDamaged(from));
  RETURN_IF_ERROR(RefuseNewerTables(*salvage->from_));
  ASSIGN_OR_RETURN(salvage->to_, DataFolder::ClaimForSalvage(to));
  RETURN_IF_ERROR(salvage->OpenSource());
  ASSIGN_OR_RETURN(salvage->builder_, StoreBuilder::Create(*rocksdb::Env::Default(), salvage->to_->StartCopy()));
  return salvage;
}

fs::path Salvage::scratch_path() const { return to_->store_path().concat(".links"); }

absl::Status Salvage::OpenSource() {
  auto engine = Engine::Open(ForgivingOptions(damage_), from_->store_path(), Engine::Mode::kReadOnly, source_->damage_);
  if (engine.ok()) {
    source_->engine_ = *std::move(engine);
    for (const DamagedFile& file : source_->engine_->FindDamagedFiles()) {
      damage_.push_back(file.ToString());
      damaged_files_.insert(file.number);
    }
  } else {
    damage_ = {absl::StrCat("The store does not open, so it is put together from the files that are whole: ",
                            engine.status().message())};
    RETURN_IF_ERROR(OpenRepairedLinks());
  }
  if (!from_->has_log()) damage_.emplace_back("The write-ahead log is missing, and with it any writes since a crash");
  return absl::OkStatus();
}

absl::Status Salvage::OpenRepairedLinks() {
  const fs::path scratch = scratch_path();
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
  RETURN_IF_ERROR(LinkFiles(from_->store_path(), scratch));
  // A repair leaves all files on one level, in an order that is only right again once they are compacted.
  std::vector<rocksdb::ColumnFamilyDescriptor> families = FamilyOptions();
  for (rocksdb::ColumnFamilyDescriptor& family : families) family.options.force_consistency_checks = false;
  RETURN_IF_ERROR(ToStatus(rocksdb::RepairDB(scratch, ForgivingOptions(damage_), families)));
  ASSIGN_OR_RETURN(const auto engine, Engine::Open(DatabaseOptions(*rocksdb::Env::Default()), scratch,
                                                   Engine::Mode::kExisting, source_->damage_, families));
  source_->engine_ = engine;
  for (const Family family : kFamilies) {
    RETURN_IF_ERROR(ToStatus(engine->db().CompactRange({}, engine->handle(family), nullptr, nullptr)));
  }
  return absl::OkStatus();
}

std::map<std::string, std::string> Salvage::ReadWholeFiles(Family family, const std::string& prefix,
                                                           const KeyRange& range) const {
  const std::string end = range.end.empty() ? PrefixEnd(prefix) : prefix + range.end;
  const rocksdb::Slice bound = end;
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  options.table_filter = [this](const rocksdb::TableProperties& file) {
    return !damaged_files_.contains(file.orig_file_number);
  };
  const Engine& engine = *source_->engine_;
  const std::unique_ptr<rocksdb::Iterator> iterator(engine.db().NewIterator(options, engine.handle(family)));
  std::map<std::string, std::string> entries;
  for (iterator->Seek(prefix + range.begin); iterator->Valid(); iterator->Next()) {
    entries.emplace(ToView(iterator->key()).substr(prefix.size()), iterator->value().ToString());
  }
  return entries;
}

absl::Status Salvage::Finish() {
  RETURN_IF_ERROR(
      builder_->Put(Family::kMeta, RecordKey({}, Kind::kMigration), ""));  // The source may have been older.
  RETURN_IF_ERROR(builder_->Finish());
  source_.reset();
  std::error_code ignored;
  fs::remove_all(scratch_path(), ignored);
  return to_->FinishSalvage();
}

}  // namespace gluepot::storage
