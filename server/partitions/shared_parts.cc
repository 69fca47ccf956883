#include "server/partitions/shared_parts.h"

#include "absl/strings/str_cat.h"
#include "proto/status_macros.h"
#include "storage/key_codec.h"
#include "storage/stable_hash.h"

namespace gluepot::partitions {
namespace {

using storage::Family;

constexpr size_t kMaxPartBytesKept = size_t{8} << 20;

std::string KeyOfPart(const storage::Owner& table, storage::Kind kind, PartId part) {
  std::string key = storage::RecordKey(table, kind);
  storage::AppendUint64(part, key);
  return key;
}

}  // namespace

std::string PartKey(const storage::Owner& table, PartId part) { return KeyOfPart(table, storage::Kind::kPart, part); }

std::string PartUsesKey(const storage::Owner& table, PartId part) {
  return KeyOfPart(table, storage::Kind::kPartUses, part);
}

std::string EncodeUses(int64_t rows) {
  std::string bytes;
  storage::AppendInt64(rows, bytes);
  return bytes;
}

absl::StatusOr<std::string> PartLedger::Store(absl::string_view partition, absl::string_view columns) {
  part_.assign(columns.data(), columns.size());
  std::string rest = SplitOffPart(partition, part_);
  if (part_.empty()) return rest;
  ASSIGN_OR_RETURN(const PartId id, FindOrAdd(part_));
  ++uses_[id].now;
  return MakeRow(id, rest);
}

absl::Status PartLedger::Release(PartId part) {
  if (part == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(Uses* const uses, UsesOf(part));
  --uses->now;
  return absl::OkStatus();
}

void PartLedger::Save() {
  for (const auto& [id, uses] : uses_) {
    if (uses.now == 0) {
      batch_.Delete(Family::kDetails, PartKey(table_, id));
      batch_.Delete(Family::kDetails, PartUsesKey(table_, id));
    } else if (uses.now != uses.stored) {
      batch_.Put(Family::kDetails, PartUsesKey(table_, id), EncodeUses(uses.now));
    }
  }
}

// The id is the hash of the content or, if another part has that, the next one that is free.
absl::StatusOr<PartId> PartLedger::FindOrAdd(const std::string& part) {
  if (const auto known = ids_.find(part); known != ids_.end()) return known->second;
  for (PartId id = storage::StableHash(part);; ++id) {
    if (id == 0) continue;
    ASSIGN_OR_RETURN(const std::optional<std::string> stored, view_.Get(Family::kDetails, PartKey(table_, id)));
    if (stored ? *stored != part : uses_.contains(id)) continue;
    if (!stored) batch_.Put(Family::kDetails, PartKey(table_, id), part);
    RETURN_IF_ERROR(UsesOf(id).status());
    return ids_[part] = id;
  }
}

absl::StatusOr<PartLedger::Uses*> PartLedger::UsesOf(PartId part) {
  if (const auto known = uses_.find(part); known != uses_.end()) return &known->second;
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, view_.Get(Family::kDetails, PartUsesKey(table_, part)));
  absl::string_view bytes = stored ? *stored : absl::string_view();
  const int64_t count = storage::ConsumeInt64(bytes).value_or(0);
  return &(uses_[part] = {count, count});
}

absl::StatusOr<absl::string_view> RowReader::Encoded(absl::string_view row, Columns columns) {
  const PartId id = ConsumePartId(row);
  if (id == 0) return row;
  ASSIGN_OR_RETURN(const Part* const part, Find(id));
  JoinPart(row, columns == Columns::kKeep ? *part : Part{.formats = part->formats}, encoded_);
  return encoded_;
}

absl::StatusOr<const v1::Partition*> RowReader::Parsed(absl::string_view row) {
  absl::string_view rest = row;
  const PartId id = ConsumePartId(rest);
  const bool has_columns_already = id != 0 && id == parsed_part_;
  parsed_part_ = 0;
  if (!parsed_) parsed_.emplace();
  google::protobuf::RepeatedPtrField<v1::Column> columns;
  if (has_columns_already) columns.Swap(parsed_->mutable_storage_descriptor()->mutable_columns());
  ASSIGN_OR_RETURN(const absl::string_view bytes,
                   Encoded(row, has_columns_already ? Columns::kExclude : Columns::kKeep));
  RETURN_IF_ERROR(catalog::ParseInto(bytes, *parsed_));
  if (has_columns_already) columns.Swap(parsed_->mutable_storage_descriptor()->mutable_columns());
  parsed_part_ = id;
  return &*parsed_;
}

absl::StatusOr<const Part*> RowReader::Find(PartId id) {
  if (const auto known = parts_.find(id); known != parts_.end()) return &known->second.fields;
  ASSIGN_OR_RETURN(std::optional<std::string> bytes, view_.Get(Family::kDetails, PartKey(table_.owner, id)));
  if (!bytes)
    return absl::DataLossError(absl::StrCat("The columns of a partition of ", table_.name.ToString(), " are missing"));
  bytes_ += bytes->size();
  if (bytes_ > kMaxPartBytesKept) {
    parts_.clear();
    bytes_ = bytes->size();
  }
  ReadPart& part = parts_[id];
  part.bytes = *std::move(bytes);
  part.fields = Part::Of(part.bytes);
  return &part.fields;
}

}  // namespace gluepot::partitions
