#include "server/crawler/report.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"
#include "server/logging/log.h"

namespace gluepot::crawler {
namespace {

// Together they keep a report within one reply.
constexpr int kTablesKept = 1000;
constexpr size_t kBytesOfTables = size_t{512} << 10;
constexpr int kFindingsKeptPerKind = 100;
constexpr size_t kBytesOfFindingsPerKind = size_t{64} << 10;
constexpr size_t kBytesPerText = 4096;

std::string AsKept(absl::string_view text) {
  std::string printable = Printable(text);
  if (printable.size() <= kBytesPerText) return printable;
  return absl::StrCat(CutAtCharacter(printable, kBytesPerText), "...");
}

}  // namespace

bool Report::Room::Take(size_t item_bytes) {
  if (items == 0 || item_bytes > bytes) return false;
  --items;
  bytes -= item_bytes;
  return true;
}

Report::Report(std::string crawler, catalog::Progress& progress)
    : crawler_(std::move(crawler)), progress_(progress), room_for_tables_{kTablesKept, kBytesOfTables} {
  kept_.set_tables_left_out(0);
  kept_.set_tables_unchanged(0);
  kept_.set_findings_left_out(0);
}

void Report::Add(const Finding& finding) {
  v1::CrawlFinding kept;
  kept.set_kind(std::string(finding.kind));
  kept.set_location(AsKept(finding.location));
  kept.set_message(AsKept(finding.message));
  logging::Warn(absl::StrCat("Crawler ", crawler_, ": ", kept.message()));
  Room& room =
      room_by_kind_.try_emplace(finding.kind, Room{kFindingsKeptPerKind, kBytesOfFindingsPerKind}).first->second;
  if (room.Take(kept.ByteSizeLong())) {
    *kept_.add_findings() = std::move(kept);
  } else {
    kept_.set_findings_left_out(kept_.findings_left_out() + 1);
  }
}

void Report::Add(v1::CrawledTable table) {
  Count(table);
  const int64_t partitions = table.partitions_added() + table.partitions_updated() + table.partitions_deprecated() +
                             table.partitions_deleted();
  if (!table.has_change() && partitions == 0) {
    kept_.set_tables_unchanged(kept_.tables_unchanged() + 1);
    return;
  }
  if (!table.has_change()) table.set_change("PARTITIONS_ONLY");
  if (room_for_tables_.Take(table.ByteSizeLong())) {
    *kept_.add_tables() = std::move(table);
  } else {
    kept_.set_tables_left_out(kept_.tables_left_out() + 1);
  }
}

const v1::CrawlFinding* Report::FirstOf(absl::string_view kind) const {
  const auto first = std::ranges::find(kept_.findings(), kind, &v1::CrawlFinding::kind);
  return first != kept_.findings().end() ? &*first : nullptr;
}

void Report::Count(const v1::CrawledTable& table) {
  internal::CrawlCounts::Changes& tables = *counts_.mutable_tables();
  if (table.change() == "CREATED") tables.set_added(tables.added() + 1);
  if (table.change() == "UPDATED" || table.change() == "DEPRECATED") tables.set_updated(tables.updated() + 1);
  if (table.change() == "DELETED") tables.set_deleted(tables.deleted() + 1);
  internal::CrawlCounts::Changes& partitions = *counts_.mutable_partitions();
  partitions.set_added(partitions.added() + table.partitions_added());
  partitions.set_updated(partitions.updated() + table.partitions_updated() + table.partitions_deprecated());
  partitions.set_deleted(partitions.deleted() + table.partitions_deleted());
}

glue::CrawlReport Report::ToStore() const {
  glue::CrawlReport report = kept_;
  report.set_files_seen(progress_.files_seen);
  report.set_partitions_done(progress_.partitions_done);
  return report;
}

}  // namespace gluepot::crawler
