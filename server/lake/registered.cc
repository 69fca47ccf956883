#include "server/lake/registered.h"

#include <vector>

#include "server/catalog/errors.h"
#include "server/catalog/partition_query.h"

namespace gluepot::lake {
namespace {

constexpr int64_t kPartitionsPerStep = 1000;

}  // namespace

absl::Status ForEachRegistered(const catalog::Call& call, const TableView& view, absl::string_view expression,
                               PartitionVisitor visit) {
  ASSIGN_OR_RETURN(const auto query, catalog::PartitionQuery::Plan(view.table, expression));
  const storage::View& store = view.transaction.view();
  const std::string prefix = storage::OwnerPrefix(view.table.owner);
  v1::Partition partition;
  for (std::optional<std::string> resume_at = ""; resume_at;) {
    if (call.caller_gone()) return catalog::CallerGone();
    std::vector<std::string> keys;
    const auto on_match = [&](absl::string_view, absl::string_view id) { keys.push_back(absl::StrCat(prefix, id)); };
    ASSIGN_OR_RETURN(
        const catalog::ScanResult step,
        query.Scan(store, {.resume_at = *resume_at, .max_matches = kPartitionsPerStep}, call.caller_gone, on_match));
    for (const std::string& key : keys) {
      ASSIGN_OR_RETURN(const auto row, store.Get(storage::Family::kRows, key));
      if (!row) return absl::DataLossError("A partition of " + view.table.name.ToString() + " has no row");
      RETURN_IF_ERROR(catalog::ParseInto(*row, partition));
      RETURN_IF_ERROR(visit(partition));
    }
    resume_at = step.resume_at;
  }
  return absl::OkStatus();
}

}  // namespace gluepot::lake
