#include "server/catalog/check.h"

#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/escaping.h"
#include "server/catalog/catalog_copy.h"
#include "server/catalog/errors.h"
#include "server/catalog/index_codec.h"
#include "server/catalog/index_rules.h"
#include "server/catalog/lookup.h"
#include "server/catalog/snapshots.h"
#include "storage/stable_hash.h"

namespace gluepot::catalog {
namespace {

using storage::Family;
using storage::Kind;

constexpr int kMaxProblems = 100;
constexpr int64_t kRowsBetweenCallerChecks = 4096;

// A set of keys, reduced so that sets read in different orders can be compared.
struct Tally {
  void Add(absl::string_view key) {
    ++count;
    hashes += storage::StableHash(key);
  }

  int64_t count = 0;
  uint64_t hashes = 0;
};

struct IndexCheck {
  // Whether the partition must have an entry by now.
  bool Covers(absl::string_view id) const {
    return record.state() == internal::IndexRecord::ACTIVE || id < record.backfill_cursor();
  }

  const internal::IndexRecord& record;
  IndexCodec codec;
  Tally expected;
};

class Checker {
 public:
  Checker(const Call& call, Transaction& transaction) : call_(call), transaction_(transaction) {}

  absl::StatusOr<v1::CheckCatalogsResponse> Run() {
    ASSIGN_OR_RETURN(const std::vector<Caller> callers, ListCallers(view()));
    owners_.insert(OwnerKey({}));
    for (const Caller& caller : callers) {
      RETURN_IF_ERROR(transaction_.SwitchTo(caller));
      RETURN_IF_ERROR(CheckCatalog(""));
    }
    ASSIGN_OR_RETURN(const std::vector<SavedCatalog> snapshots, AllSnapshots(view()));
    for (const SavedCatalog& snapshot : snapshots) {
      transaction_.SwitchTo(snapshot.caller, snapshot.id);
      RETURN_IF_ERROR(CheckCatalog(" snapshot " + snapshot.name));
    }
    ASSIGN_OR_RETURN(copies_, UnfinishedCopies(view()));
    for (const Family family : storage::kFamilies) FindOrphans(family);
    return report_;
  }

 private:
  const storage::View& view() const { return transaction_.view(); }

  static std::string OwnerKey(const storage::Owner& owner) {
    std::string key = storage::RecordKey(owner, Kind::kCatalog);
    key.pop_back();
    return key;
  }

  void Report(absl::string_view where, absl::string_view problem) {
    if (report_.problems_size() < kMaxProblems) report_.add_problems(absl::StrCat(where, ": ", problem));
  }

  void Report(const Table& table, absl::string_view problem) {
    Report(absl::StrCat(catalog_name_, " ", table.name.ToString()), problem);
  }

  absl::Status CheckCatalog(absl::string_view name_suffix) {
    catalog_name_ = absl::StrCat(transaction_.caller().account, "/", transaction_.caller().region, name_suffix);
    owners_.insert(OwnerKey(transaction_.catalog()));
    return ForEachDatabase(transaction_, [&](const Database& database) { return CheckDatabase(database); });
  }

  bool IsBeingCopied(absl::string_view key) const {
    return absl::c_linear_search(copies_, storage::ConsumeUint64(key).value_or(0));
  }

  absl::Status CheckDatabase(const Database& database) {
    owners_.insert(OwnerKey(database.owner));
    return ForEachTable(transaction_, database, [&](const Table& table) {
      owners_.insert(OwnerKey(table.owner));
      for (const internal::IndexRecord& index : table.record.indexes()) {
        if (index.state() != internal::IndexRecord::FAILED)
          owners_.insert(storage::IndexPrefix(table.owner, index.id()));
      }
      report_.set_tables(report_.tables() + 1);
      absl::Status status = CheckTable(table);
      if (!absl::IsDataLoss(status)) return status;
      Report(table, status.message());
      return absl::OkStatus();
    });
  }

  absl::Status CheckTable(const Table& table) {
    RETURN_IF_ERROR(ReadDefinition(transaction_, table).status());
    std::vector<IndexCheck> indexes;
    for (const internal::IndexRecord& index : table.record.indexes()) {
      if (IsMaintained(index)) indexes.push_back({index, IndexCodec(table.owner, index)});
    }
    ASSIGN_OR_RETURN(const Tally rows, TallyRows(table, indexes));
    report_.set_partitions(report_.partitions() + rows.count);
    if (rows.count != table.record.partition_count()) {
      Report(table,
             absl::StrCat("its count is ", table.record.partition_count(), ", but it has ", rows.count, " rows"));
    }
    Tally order;
    RETURN_IF_ERROR(view().ForEach(Family::kOrder, storage::OwnerPrefix(table.owner), [&](auto id, auto) {
      order.Add(id);
      return absl::OkStatus();
    }));
    Compare(table, "its built-in order", rows, order);
    for (const IndexCheck& index : indexes) RETURN_IF_ERROR(CheckIndex(table, index));
    return view().ForEach(Family::kDetails, table.StatisticsKey(""), [&](absl::string_view id, absl::string_view) {
      return id.empty() ? absl::OkStatus() : RequireRow(table, id, "it has statistics");
    });
  }

  // Also notes the entries that each index should have.
  absl::StatusOr<Tally> TallyRows(const Table& table, std::vector<IndexCheck>& indexes) {
    Tally rows;
    std::string entry;
    RETURN_IF_ERROR(view().ForEach(Family::kRows, storage::OwnerPrefix(table.owner), [&](auto id, auto) {
      rows.Add(id);
      for (IndexCheck& index : indexes) {
        if (!index.Covers(id)) continue;
        index.codec.MakeKey(decoder_.Decode(id), id, entry);
        index.expected.Add(absl::string_view(entry).substr(index.codec.prefix().size()));
      }
      return rows.count % kRowsBetweenCallerChecks == 0 && call_.caller_gone() ? CallerGone() : absl::OkStatus();
    }));
    return rows;
  }

  absl::Status CheckIndex(const Table& table, const IndexCheck& index) {
    const std::string name = "its index " + index.record.name();
    Tally found;
    RETURN_IF_ERROR(view().ForEach(Family::kIndexes, index.codec.prefix(), [&](absl::string_view entry, auto) {
      const absl::string_view id = index.codec.ValuesOf(entry);
      if (!index.Covers(id))
        return RequireRow(table, id, name + " has an entry");  // A writer's, ahead of the backfill.
      found.Add(entry);
      return absl::OkStatus();
    }));
    Compare(table, name, index.expected, found);
    return absl::OkStatus();
  }

  void Compare(const Table& table, absl::string_view what, const Tally& rows, const Tally& entries) {
    if (rows.count != entries.count) {
      Report(table, absl::StrCat(what, " has ", entries.count, " entries for ", rows.count, " rows"));
    } else if (rows.hashes != entries.hashes) {
      Report(table, absl::StrCat(what, " has entries that differ from the rows"));
    }
  }

  absl::Status RequireRow(const Table& table, absl::string_view id, absl::string_view what) {
    ASSIGN_OR_RETURN(const auto row, view().Get(Family::kRows, absl::StrCat(storage::OwnerPrefix(table.owner), id)));
    if (!row) Report(table, absl::StrCat(what, " for ", Bracketed(decoder_.Decode(id)), ", which has no row"));
    return absl::OkStatus();
  }

  // Looks at one key of each owner, or in the indexes family of each index.
  void FindOrphans(Family family) {
    const size_t width = family == Family::kIndexes ? storage::IndexPrefix({1, 1, 1}, 1).size() : OwnerKey({}).size();
    const std::string end(width + 1, '\xff');
    storage::Cursor cursor = view().Scan(family, "");
    for (bool found = cursor.Seek({.end = end}); found;) {
      const std::string owner(cursor.key().substr(0, width));
      if (!owners_.contains(owner) && !IsBeingCopied(owner)) {
        Report(absl::StrCat("family ", storage::FamilyName(family)),
               absl::StrCat("the keys under ", absl::BytesToHexString(owner), " belong to nothing"));
      }
      found = cursor.Seek({owner + end, end});
    }
    if (!cursor.status().ok()) Report(absl::StrCat("family ", storage::FamilyName(family)), cursor.status().message());
  }

  const Call& call_;
  Transaction& transaction_;
  std::string catalog_name_;
  std::set<std::string> owners_;
  std::vector<storage::Id> copies_;
  storage::TextsDecoder decoder_;
  v1::CheckCatalogsResponse report_;
};

}  // namespace

absl::StatusOr<v1::CheckCatalogsResponse> CheckCatalogs(const Call& call, v1::CheckCatalogsRequest& /*request*/) {
  ASSIGN_OR_RETURN(Transaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(v1::CheckCatalogsResponse report, Checker(call, transaction).Run());
  report.set_tables(report.tables());
  report.set_partitions(report.partitions());
  return report;
}

}  // namespace gluepot::catalog
