// The latest crawls of a crawler, which its record holds.
#pragma once

#include "gluepot/internal/crawl_history.pb.h"
#include "gluepot/v1/crawl.pb.h"
#include "server/glue/crawl_reports.h"
#include "server/glue/crawler_records.h"

namespace gluepot::crawler {

// The oldest first.
absl::StatusOr<internal::CrawlHistory> HistoryOf(const glue::Crawler& crawler);

// Has the record name a new crawl.
absl::Status BeginCrawl(glue::Crawler& crawler);

// Sets LastCrawl, and leaves the crawler READY.
absl::Status EndCrawl(const absl::Status& outcome, const internal::CrawlCounts& counts, glue::Crawler& crawler);

// Stores it for the latest crawl, and deletes the reports that are now too old.
absl::Status KeepReport(catalog::Transaction& transaction, const glue::Crawler& crawler,
                        const glue::CrawlReport& report);

// Of the latest crawl if `crawl_id` is empty.
absl::StatusOr<glue::CrawlReport> ReportOf(const catalog::ReadTransaction& transaction, const glue::Crawler& crawler,
                                           const std::string& crawl_id);

absl::StatusOr<v1::CrawlerMetrics> MetricsOf(const glue::Crawler& crawler);
absl::StatusOr<v1::ListCrawlsResponse> ListHistory(const glue::Crawler& crawler, const v1::ListCrawlsRequest& request);

}  // namespace gluepot::crawler
