// The reports of a crawler's latest crawls. They are stored apart from its record, which callers poll.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "gluepot/v1/crawl_report.pb.h"
#include "server/catalog/transaction.h"

namespace gluepot::glue {

using CrawlReport = v1::GetCrawlReportResponse;

absl::StatusOr<std::optional<CrawlReport>> FindCrawlReport(const catalog::ReadTransaction& transaction,
                                                           absl::string_view crawler, absl::string_view crawl_id);
void PutCrawlReport(catalog::Transaction& transaction, absl::string_view crawler, absl::string_view crawl_id,
                    const CrawlReport& report);

// All of the crawler's, but for those with the ids `kept`.
absl::Status DeleteCrawlReports(catalog::Transaction& transaction, absl::string_view crawler,
                                const std::set<std::string>& kept = {});

}  // namespace gluepot::glue
