// Gathers what one crawl finds and changes, in bounded memory.
#pragma once

#include <map>
#include <string>

#include "gluepot/internal/crawl_history.pb.h"
#include "server/catalog/jobs.h"
#include "server/crawler/findings.h"
#include "server/glue/crawl_reports.h"

namespace gluepot::crawler {

class Report {
 public:
  // `progress` must outlive it.
  Report(std::string crawler, catalog::Progress& progress);

  // The server's log gets every finding. Each kind has its own room, so that a flood of one hides no other.
  void Add(const Finding& finding);
  // What has been committed of one table. It has no Change if its definition is as it was.
  void Add(v1::CrawledTable table);

  // Null if there is none.
  const v1::CrawlFinding* FirstOf(absl::string_view kind) const;

  catalog::Progress& progress() { return progress_; }
  // As Glue counts, for which a deprecation is an update.
  const internal::CrawlCounts& counts() const { return counts_; }
  glue::CrawlReport ToStore() const;

 private:
  struct Room {
    // False if the item does not fit.
    bool Take(size_t item_bytes);

    int items;
    size_t bytes;
  };

  void Count(const v1::CrawledTable& table);

  std::string crawler_;
  catalog::Progress& progress_;
  internal::CrawlCounts counts_;
  glue::CrawlReport kept_;
  Room room_for_tables_;
  std::map<absl::string_view, Room> room_by_kind_;
};

}  // namespace gluepot::crawler
