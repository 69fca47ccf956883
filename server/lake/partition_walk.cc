#include "server/lake/partition_walk.h"

#include "gluepot/internal/walk_token.pb.h"
#include "server/catalog/errors.h"
#include "server/catalog/page_token.h"
#include "server/files/location.h"
#include "server/partitions/registered.h"
#include "server/projection/selection.h"
#include "storage/key_codec.h"

namespace gluepot::lake {
namespace {

std::string Encode(const projection::Position& position) {
  std::string bytes;
  for (const projection::Index index : position) storage::AppendUint64(absl::Uint128Low64(index), bytes);
  return bytes;
}

projection::Position Decode(absl::string_view bytes) {
  projection::Position position;
  while (const std::optional<uint64_t> index = storage::ConsumeUint64(bytes)) position.emplace_back(*index);
  return position;
}

absl::Status CheckFitsOneScan(const projection::Selection& selection) {
  ASSIGN_OR_RETURN(const projection::Selection::Counts counts, selection.Count());
  if (counts.matched <= projection::kMaxPartitionsPerScan) return absl::OkStatus();
  return GlueError(kInvalidInput,
                   absl::StrCat("The filter selects more than ", projection::kMaxPartitionsPerScan,
                                " projected partitions, which is the most that Athena reads in one scan."),
                   "Narrow the filter.");
}

absl::Status WalkProjected(const v1::Table& table, const PartitionChoice& choice, const internal::WalkToken& start,
                           partitions::EntryVisitor visit) {
  ASSIGN_OR_RETURN(const auto projection,
                   projection::Projection::Read(table, absl::FromUnixMicros(start.now_micros())));
  ASSIGN_OR_RETURN(const auto filter, filter::Filter::Compile(choice.expression, projection.keys()));
  ASSIGN_OR_RETURN(const auto selection, projection::Selection::Make(projection, filter));
  if (choice.as_one_scan) RETURN_IF_ERROR(CheckFitsOneScan(selection));
  v1::Partition partition;
  absl::StatusOr<bool> go_on = true;
  RETURN_IF_ERROR(selection.Walk(Decode(start.partition()), [&](const auto& position, const auto& values) {
    partition.mutable_values()->Assign(values.begin(), values.end());
    partition.mutable_storage_descriptor()->set_location(projection.LocationOf(values));
    go_on = visit(Encode(position), partition);
    return go_on.value_or(false);
  }));
  return go_on.status();
}

}  // namespace

absl::StatusOr<std::string> WalkPartitions(const catalog::Call& call, const catalog::TableView& view,
                                           const PartitionChoice& choice, absl::string_view listing,
                                           absl::string_view token, PartitionVisitor visit) {
  const bool is_projected = !choice.registered && projection::IsProjected(view.definition);
  const std::string identity = storage::EncodeTexts(
      std::array{std::string(listing), absl::StrCat(view.table.record.id(), "/", view.table.owner.catalog),
                 choice.expression, std::string(is_projected ? "projected" : ""), catalog::Serialize(view.definition)});
  ASSIGN_OR_RETURN(catalog::PagePosition page, catalog::DecodePageToken(identity, token));
  internal::WalkToken position;
  if (!position.ParseFromString(page.resume_at)) return catalog::InvalidToken("Pass NextToken on exactly as it came.");
  if (token.empty()) position.set_now_micros(absl::ToUnixMicros(choice.now));

  const internal::WalkToken start = position;
  bool paused = false;
  const auto step = [&](absl::string_view entry, const v1::Partition& partition) -> absl::StatusOr<bool> {
    if (call.caller_gone()) return catalog::CallerGone();
    ASSIGN_OR_RETURN(const Pause pause, visit(partition, entry == start.partition() ? start.within_partition() : ""));
    if (!pause) return true;
    paused = true;
    position.set_partition(std::string(entry));
    position.set_within_partition(*pause);
    return false;
  };
  if (is_projected) {
    RETURN_IF_ERROR(WalkProjected(view.definition, choice, start, step));
  } else {
    ASSIGN_OR_RETURN(auto query, partitions::PartitionQuery::Plan(view.table, choice.expression));
    if (!token.empty() && !query.Pin(page.index_id)) {
      return catalog::InvalidToken("The index that this listing read was deleted. Start again without a token.");
    }
    page.index_id = query.index_id();
    v1::Partition whole_table;
    *whole_table.mutable_storage_descriptor() = view.definition.storage_descriptor();
    RETURN_IF_ERROR(view.definition.partition_keys().empty()
                        ? step("", whole_table).status()
                        : partitions::WalkRegistered(call, view, query, start.partition(), step));
  }
  page.resume_at = catalog::Serialize(position);
  return paused ? catalog::EncodePageToken(identity, page) : "";
}

absl::StatusOr<FolderSet> RegisteredFolders(const catalog::Call& call, const catalog::TableView& view) {
  FolderSet folders;
  RETURN_IF_ERROR(partitions::ForEachRegistered(call, view, [&](const v1::Partition& partition) {
    folders.insert(files::FolderIdentity(partition.storage_descriptor().location()));
    return absl::OkStatus();
  }));
  return folders;
}

}  // namespace gluepot::lake
