#include "server/glue/crawl_reports.h"

#include "storage/key_codec.h"

namespace gluepot::glue {
namespace {

std::string CrawlReportKey(const catalog::ReadTransaction& transaction, absl::string_view crawler,
                           absl::string_view crawl_id) {
  return storage::RecordKey(transaction.catalog(), storage::Kind::kCrawlReport, {crawler, crawl_id});
}

}  // namespace

absl::StatusOr<std::optional<CrawlReport>> FindCrawlReport(const catalog::ReadTransaction& transaction,
                                                           absl::string_view crawler, absl::string_view crawl_id) {
  return transaction.Find<CrawlReport>(storage::Family::kMeta, CrawlReportKey(transaction, crawler, crawl_id));
}

void PutCrawlReport(catalog::Transaction& transaction, absl::string_view crawler, absl::string_view crawl_id,
                    const CrawlReport& report) {
  transaction.Put(storage::Family::kMeta, CrawlReportKey(transaction, crawler, crawl_id), report);
}

absl::Status DeleteCrawlReports(catalog::Transaction& transaction, absl::string_view crawler,
                                const std::set<std::string>& kept) {
  const std::string prefix = storage::RecordKey(transaction.catalog(), storage::Kind::kCrawlReport, {crawler});
  return transaction.view().ForEach(storage::Family::kMeta, prefix, [&](absl::string_view rest, absl::string_view) {
    const std::string crawl_id = storage::ConsumeText(rest).value_or("");
    if (!kept.contains(crawl_id))
      transaction.batch().Delete(storage::Family::kMeta, CrawlReportKey(transaction, crawler, crawl_id));
    return absl::OkStatus();
  });
}

}  // namespace gluepot::glue
