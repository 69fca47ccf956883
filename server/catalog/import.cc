#include "server/catalog/import.h"

#include <spdlog/spdlog.h>

#include <array>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "proto/printable.h"
#include "server/catalog/catalog_copy.h"
#include "server/catalog/defaults.h"
#include "server/catalog/errors.h"
#include "server/catalog/import_kinds.h"

namespace gluepot::catalog {
namespace {

using storage::Family;

constexpr double kIdleSecondsAllowed = 3600;

// Staged records are marked as an unfinished copy, so a restart drops them. The mark holds this and the time of last
// use.
std::string MarkOwner(const Caller& caller) { return storage::EncodeTexts(std::array{caller.account, caller.region}); }

std::string StagedPrefix(storage::Id id) { return storage::RecordKey({.catalog = id}, storage::Kind::kUnfinishedCopy); }

// No table has an empty name, so this excludes only other staging, and FinishImport.
absl::StatusOr<Transaction> WriteStaged(Catalog& catalog, const Caller& caller) {
  return catalog.WriteTable(caller, {"", ""});
}

absl::StatusOr<storage::Id> RequireImport(const Transaction& transaction, const std::string& import_id) {
  if (storage::Id id = 0; absl::SimpleAtoi(import_id, &id)) {
    ASSIGN_OR_RETURN(const auto mark, transaction.view().Get(Family::kMeta, UnfinishedMarkKey(id)));
    if (mark && absl::StartsWith(*mark, MarkOwner(transaction.caller()))) return id;
  }
  return GlueError(kEntityNotFound, absl::StrCat("Import ", import_id, " not found."),
                   "It has ended, was idle for an hour, or began before the server restarted. Start it again.");
}

absl::Status DropStaged(Transaction& transaction, storage::Id id) {
  transaction.batch().Delete(Family::kMeta, UnfinishedMarkKey(id));
  RETURN_IF_ERROR(transaction.batch().Drop(transaction.view(), {.catalog = id}));
  return transaction.Commit();
}

// Drops what clients that died have left.
absl::Status DropIdleImports(Catalog& catalog) {
  ASSIGN_OR_RETURN(const std::vector<storage::Id> ids, UnfinishedCopies(catalog.store().Read()));
  for (const storage::Id id : ids) {
    ASSIGN_OR_RETURN(const auto mark, catalog.store().Read().Get(Family::kMeta, UnfinishedMarkKey(id)));
    if (!mark || mark->empty()) continue;
    absl::string_view rest = *mark;
    const Caller caller = ConsumeCaller(rest);
    if (Now() - storage::ConsumeInt64(rest).value_or(0) < kIdleSecondsAllowed) continue;
    ASSIGN_OR_RETURN(Transaction transaction, WriteStaged(catalog, caller));
    ASSIGN_OR_RETURN(const auto latest, transaction.view().Get(Family::kMeta, UnfinishedMarkKey(id)));
    if (latest == mark) RETURN_IF_ERROR(DropStaged(transaction, id));
  }
  return absl::OkStatus();
}

absl::Status Duplicate(const StagedRecord& record, absl::string_view first_place) {
  return AtPlace(record.place, GlueError(kInvalidInput, absl::StrCat("A second record for the ", SubjectOf(record.key)),
                                         absl::StrCat("The first is at ", first_place, ". Remove one of them.")));
}

// Kinds and tables depend on what earlier ones wrote, which shows only after a commit.
absl::Status ApplyStaged(const Call& call, const storage::View& view, storage::Id id, ImportTarget& target) {
  const RecordKind* last_kind = nullptr;
  size_t bytes = 0;
  v1::FixtureRecord record;
  const auto apply = [&](absl::string_view key, absl::string_view value) -> absl::Status {
    const RecordKind& kind = KindOf(key);
    bytes += value.size();
    if (std::exchange(last_kind, &kind) != &kind || bytes > call.catalog.limits().bytes_per_copy) {
      RETURN_IF_ERROR(call.caller_gone() ? CallerGone() : target.Commit());
      bytes = 0;
    }
    const std::string place = storage::ConsumeText(value).value_or("");
    RETURN_IF_ERROR(ParseInto(value, record));
    target.Begin(key);
    return AtPlace(place, kind.apply(target, record));
  };
  RETURN_IF_ERROR(view.ForEach(Family::kRows, StagedPrefix(id), apply));
  return target.Commit();
}

absl::StatusOr<v1::FinishImportResponse> Apply(const Call& call, const v1::FinishImportRequest& request) {
  CatalogCopy copy(call);
  ASSIGN_OR_RETURN(Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(const storage::Id id, RequireImport(transaction, request.import_id()));
  RETURN_IF_ERROR(copy.Fill(transaction.view(), transaction.catalog().catalog));
  ImportTarget target(call, copy.id(), request.if_exists());
  RETURN_IF_ERROR(target.Commit());
  RETURN_IF_ERROR(ApplyStaged(call, transaction.view(), id, target));
  if (call.caller_gone()) return CallerGone();
  if (target.report().added() + target.report().replaced() > 0) {
    RETURN_IF_ERROR(transaction.DropCatalog());
    transaction.PointAt(copy.Adopt(transaction));
    RETURN_IF_ERROR(transaction.Commit());
  }
  return target.report();
}

absl::Status Abandon(const Call& call, const std::string& import_id) {
  ASSIGN_OR_RETURN(Transaction transaction, WriteStaged(call.catalog, call.caller));
  ASSIGN_OR_RETURN(const storage::Id id, RequireImport(transaction, import_id));
  return DropStaged(transaction, id);
}

}  // namespace

absl::Status AtPlace(absl::string_view place, const absl::Status& error) {
  if (!IsItemError(error)) return error;
  const std::string name = ExceptionName(error);
  return GlueError({name, error.code()}, absl::StrCat(place, ": ", error.message()), Hint(error));
}

absl::StatusOr<StagedRecord> PrepareRecord(std::string place, const v1::FixtureRecord& record) {
  ASSIGN_OR_RETURN(std::string key, StagingKey(record));
  return StagedRecord{std::move(place), std::move(key), Serialize(record)};
}

absl::StatusOr<std::string> StageRecords(const Call& call, const std::string& import_id,
                                         const std::vector<StagedRecord>& records) {
  if (import_id.empty()) RETURN_IF_ERROR(DropIdleImports(call.catalog));
  ASSIGN_OR_RETURN(Transaction transaction, WriteStaged(call.catalog, call.caller));
  ASSIGN_OR_RETURN(const storage::Id id, import_id.empty() ? storage::NewId() : RequireImport(transaction, import_id));
  std::string mark = MarkOwner(call.caller);
  storage::AppendInt64(static_cast<int64_t>(Now()), mark);
  transaction.batch().Put(Family::kMeta, UnfinishedMarkKey(id), mark);
  absl::flat_hash_map<absl::string_view, absl::string_view> places;
  for (const StagedRecord& record : records) {
    const auto [first, is_new] = places.try_emplace(record.key, record.place);
    if (!is_new) return Duplicate(record, first->second);
    const std::string key = StagedPrefix(id) + record.key;
    ASSIGN_OR_RETURN(const auto earlier, transaction.view().Get(Family::kRows, key));
    if (earlier) {
      absl::string_view value = *earlier;
      return Duplicate(record, storage::ConsumeText(value).value_or(""));
    }
    transaction.batch().Put(Family::kRows, key, storage::EncodeTexts(std::array{record.place}) + record.bytes);
  }
  RETURN_IF_ERROR(transaction.Commit());
  return absl::StrCat(id);
}

absl::StatusOr<v1::FinishImportResponse> FinishImport(const Call& call, v1::FinishImportRequest& request) {
  absl::StatusOr<v1::FinishImportResponse> report = Apply(call, request);
  if (const absl::Status dropped = Abandon(call, request.import_id()); !dropped.ok() && !absl::IsNotFound(dropped)) {
    spdlog::warn("the records of an import stay until the next start: {}", Printable(dropped.message()));
  }
  return report;
}

absl::StatusOr<v1::AbandonImportResponse> AbandonImport(const Call& call, v1::AbandonImportRequest& request) {
  RETURN_IF_ERROR(Abandon(call, request.import_id()));
  return v1::AbandonImportResponse();
}

}  // namespace gluepot::catalog
