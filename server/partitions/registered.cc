#include "server/partitions/registered.h"

#include <vector>

#include "server/catalog/errors.h"

namespace gluepot::partitions {
namespace {

constexpr int64_t kPartitionsPerStep = 1000;

}  // namespace

absl::StatusOr<const v1::Partition*> PartitionFinder::Find(const PartitionValues& values) {
  ASSIGN_OR_RETURN(const auto row, view_.Get(storage::Family::kRows, table_.RowKey(storage::EncodeTexts(values))));
  if (!row) return nullptr;
  return reader_.Parsed(*row);
}

absl::Status WalkRegistered(const catalog::Call& call, const catalog::TableView& view, const PartitionQuery& query,
                            absl::string_view start, EntryVisitor visit) {
  const storage::View& store = view.transaction.view();
  RowReader reader(store, view.table);
  for (std::optional<std::string> resume_at(start); resume_at;) {
    if (call.caller_gone()) return catalog::CallerGone();
    std::vector<std::pair<std::string, size_t>> matches;  // Each entry, and the size of the values that it ends in.
    const auto on_match = [&](absl::string_view entry, absl::string_view id) {
      matches.emplace_back(entry, id.size());
    };
    ASSIGN_OR_RETURN(
        const ScanResult step,
        query.Scan(store, {.resume_at = *resume_at, .max_matches = kPartitionsPerStep}, call.caller_gone, on_match));
    std::vector<absl::string_view> ids;
    ids.reserve(matches.size());
    for (const auto& [entry, size] : matches) ids.push_back(absl::ClippedSubstr(entry, entry.size() - size));

    absl::StatusOr<bool> go_on = true;
    const auto visit_row = [&](size_t i, std::optional<absl::string_view> row) -> absl::StatusOr<bool> {
      if (!row) return absl::DataLossError("A partition of " + view.table.name.ToString() + " has no row");
      ASSIGN_OR_RETURN(const v1::Partition* const partition, reader.Parsed(*row));
      return visit(matches[i].first, *partition);
    };
    RETURN_IF_ERROR(query.ReadRows(store, step, ids,
                                   [&](size_t i, auto row) { return (go_on = visit_row(i, row)).value_or(false); }));
    if (!go_on.value_or(false)) return go_on.status();
    resume_at = step.resume_at;
  }
  return absl::OkStatus();
}

absl::Status ForEachRegistered(const catalog::Call& call, const catalog::TableView& view,
                               absl::FunctionRef<absl::Status(const v1::Partition&)> visit) {
  ASSIGN_OR_RETURN(const auto query, PartitionQuery::Plan(view.table, ""));
  return WalkRegistered(call, view, query, "",
                        [&](absl::string_view, const v1::Partition& partition) -> absl::StatusOr<bool> {
                          RETURN_IF_ERROR(visit(partition));
                          return true;
                        });
}

}  // namespace gluepot::partitions
