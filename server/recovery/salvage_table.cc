#include "server/recovery/salvage_table.h"

#include "server/catalog/errors.h"
#include "server/partitions/index_codec.h"
#include "server/partitions/index_rules.h"
#include "server/partitions/shared_parts.h"
#include "storage/readable_keys.h"

namespace gluepot::recovery {
namespace {

using storage::Family;
using storage::KeyRange;
using storage::Kind;

class TableSalvager {
 public:
  TableSalvager(const storage::View& view, storage::StoreBuilder& target, std::string source, catalog::Table& table,
                LossReporter report)
      : view_(view), target_(target), table_(table), report_(report), prefix_(std::move(source)) {
    for (const internal::IndexRecord& index : table.record.indexes()) {
      if (partitions::IsMaintained(index)) indexes_.emplace_back(table.owner, index);
    }
  }

  absl::Status Run() {
    const auto copy_row = [this](auto id, auto row) { return CopyRow(id, row); };
    ASSIGN_OR_RETURN(const std::vector<KeyRange> gaps, ForEachReadable(view_, Family::kRows, prefix_, copy_row));
    RETURN_IF_ERROR(FindMissedRows(gaps));
    if (rows_ != table_.record.partition_count()) {
      report_(absl::StrCat("it had ", table_.record.partition_count(), " partitions, and has ", rows_));
    }
    table_.record.set_partition_count(rows_);
    for (const auto& [id, part] : parts_) {
      if (part.is_lost) {
        report_(absl::StrCat("the columns and formats of ", part.uses, " partitions are lost"));
      } else {
        RETURN_IF_ERROR(target_.Put(Family::kDetails, partitions::PartUsesKey(table_.owner, id),
                                    partitions::EncodeUses(part.uses)));
      }
    }
    const auto copy_detail = [this](auto key, auto value) { return CopyDetail(key, value); };
    ASSIGN_OR_RETURN(const auto lost_details, ForEachReadable(view_, Family::kDetails, prefix_, copy_detail));
    if (!lost_details.empty()) report_("some of its earlier versions or statistics may be lost");
    return absl::OkStatus();
  }

 private:
  struct CopiedPart {
    int64_t uses = 0;
    bool is_lost = false;
  };

  absl::Status CopyRow(absl::string_view id, absl::string_view row) {
    ++rows_;
    const std::string key = table_.RowKey(id);
    absl::string_view rest = row;
    ASSIGN_OR_RETURN(const bool has_part, CopyPart(partitions::ConsumePartId(rest)));
    RETURN_IF_ERROR(target_.Put(Family::kRows, key, has_part ? row : rest));
    std::string entry;
    for (const partitions::IndexCodec& index : indexes_) {
      if (!index.MakeKey(decoder_.Decode(id), id, entry)) RETURN_IF_ERROR(target_.Put(Family::kIndexes, entry, ""));
    }
    return target_.Put(Family::kOrder, key, "");
  }

  // Counts one use, and returns whether the part could be read.
  absl::StatusOr<bool> CopyPart(partitions::PartId id) {
    if (id == 0) return false;
    CopiedPart& part = parts_[id];
    if (part.uses++ > 0) return !part.is_lost;
    const std::string key = partitions::PartKey(table_.owner, id);
    const auto bytes = view_.Get(Family::kDetails, prefix_ + key.substr(prefix_.size()));
    part.is_lost = !bytes.ok() || !*bytes;
    if (!part.is_lost) RETURN_IF_ERROR(target_.Put(Family::kDetails, key, **bytes));
    return !part.is_lost;
  }

  // The built-in order names the rows that a scan did not give. A lookup reads fewer files, and may still find them.
  absl::Status FindMissedRows(const std::vector<KeyRange>& gaps) {
    if (gaps.empty() && rows_ == table_.record.partition_count()) return absl::OkStatus();
    auto gap = gaps.begin();
    const auto look_up = [&](absl::string_view id, absl::string_view) {
      while (gap != gaps.end() && !gap->end.empty() && gap->end <= id) ++gap;
      const bool was_missed = gap != gaps.end() && gap->begin <= id;
      const auto row = view_.Get(Family::kRows, absl::StrCat(prefix_, id));
      if (row.ok() && *row) return was_missed ? CopyRow(id, **row) : absl::OkStatus();
      report_(absl::StrCat("the partition ", catalog::Bracketed(decoder_.Decode(id)), " is lost"));
      return absl::OkStatus();
    };
    return ForEachReadable(view_, Family::kOrder, prefix_, look_up).status();
  }

  absl::Status CopyDetail(absl::string_view key, absl::string_view value) {
    absl::string_view names = key;
    const Kind kind = storage::ConsumeKind(names);
    if (kind == Kind::kPart || kind == Kind::kPartUses) return absl::OkStatus();  // They came with the rows.
    const std::string id = kind == Kind::kStatistics ? storage::ConsumeText(names).value_or("") : std::string(names);
    if (kind != Kind::kTableVersion && !id.empty()) {
      const auto row = view_.Get(Family::kRows, absl::StrCat(prefix_, id));
      if (!row.ok() || !*row) return absl::OkStatus();
    }
    return target_.Put(Family::kDetails, absl::StrCat(storage::OwnKeysPrefix(table_.owner), key), value);
  }

  const storage::View& view_;
  storage::StoreBuilder& target_;
  catalog::Table& table_;
  LossReporter report_;
  std::string prefix_;
  std::vector<partitions::IndexCodec> indexes_;
  storage::TextsDecoder decoder_;
  absl::flat_hash_map<partitions::PartId, CopiedPart> parts_;
  int64_t rows_ = 0;
};

}  // namespace

absl::Status SalvageTable(const storage::View& view, storage::StoreBuilder& target, std::string source,
                          catalog::Table& table, LossReporter report) {
  return TableSalvager(view, target, std::move(source), table, report).Run();
}

}  // namespace gluepot::recovery
