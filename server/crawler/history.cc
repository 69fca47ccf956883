#include "server/crawler/history.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"
#include "proto/support/uuid.h"
#include "server/catalog/errors.h"
#include "server/catalog/page_token.h"

namespace gluepot::crawler {
namespace {

constexpr size_t kMaxErrorBytes = 2048;
constexpr int kCrawlsKept = 200;
constexpr int kReportsKept = 10;
constexpr int kCrawlsPerPage = 20;

double SecondsOf(int64_t millis) { return static_cast<double>(millis) / 1000; }

// As Glue writes it, with JSON inside JSON.
std::string SummaryOf(const internal::CrawlCounts& counts) {
  std::vector<std::string> kinds;
  for (const auto& [kind, changes] :
       {std::pair("TABLE", counts.tables()), std::pair("PARTITION", counts.partitions())}) {
    std::vector<std::string> members;
    for (const auto& [verb, count] : {std::pair("ADD", changes.added()), std::pair("UPDATE", changes.updated()),
                                      std::pair("DELETE", changes.deleted())}) {
      if (count > 0) members.push_back(absl::StrFormat(R"("%s":"{\"Count\":%d}")", verb, count));
    }
    if (!members.empty()) kinds.push_back(absl::StrFormat(R"("%s":{%s})", kind, absl::StrJoin(members, ",")));
  }
  return absl::StrCat("{", absl::StrJoin(kinds, ","), "}");
}

v1::CrawlerHistory AsSent(const internal::CrawlRecord& crawl) {
  v1::CrawlerHistory sent;
  sent.set_crawl_id(crawl.id());
  sent.set_state(crawl.state());
  sent.set_start_time(SecondsOf(crawl.started_millis()));
  if (crawl.state() == "RUNNING") return sent;
  sent.set_end_time(SecondsOf(crawl.ended_millis()));
  sent.set_summary(SummaryOf(crawl.counts()));
  if (!crawl.error().empty()) sent.set_error_message(crawl.error());
  sent.set_dpu_hour(0);
  return sent;
}

absl::StatusOr<bool> Passes(const internal::CrawlRecord& crawl, const v1::CrawlsFilter& filter) {
  const std::string& field = filter.field_name();
  const std::string& op = filter.filter_operator();
  if (field.empty() || op.empty()) return GlueError(kInvalidInput, "A filter needs a FieldName and a FilterOperator.");
  std::partial_ordering order = (field == "STATE" ? crawl.state() : crawl.id()) <=> filter.field_value();
  if (field != "STATE" && field != "CRAWL_ID") {
    double bound = 0;
    if (!absl::SimpleAtod(filter.field_value(), &bound))
      return GlueError(kInvalidInput, absl::StrCat("The FieldValue for ", field, " is not a number."),
                       "Times are milliseconds since the epoch.");
    if (field != "START_TIME" && crawl.state() == "RUNNING") return false;
    const int64_t time = field == "START_TIME" ? crawl.started_millis() : crawl.ended_millis();
    order = (field == "DPU_HOUR" ? 0 : static_cast<double>(time)) <=> bound;
  }
  if (order == 0) return op == "EQ" || op == "GE" || op == "LE";
  return op == "NE" || op.front() == (order < 0 ? 'L' : 'G');
}

}  // namespace

absl::StatusOr<internal::CrawlHistory> HistoryOf(const glue::Crawler& crawler) {
  return catalog::Parse<internal::CrawlHistory>(crawler.record.history());
}

absl::Status BeginCrawl(glue::Crawler& crawler) {
  ASSIGN_OR_RETURN(internal::CrawlHistory history, HistoryOf(crawler));
  if (history.crawls_size() == kCrawlsKept) history.mutable_crawls()->DeleteSubrange(0, 1);
  internal::CrawlRecord& crawl = *history.add_crawls();
  crawl.set_id(NewUuid());
  crawl.set_state("RUNNING");
  crawl.set_started_millis(absl::ToUnixMillis(absl::Now()));
  crawler.record.set_history(catalog::Serialize(history));
  crawler.record.set_job_id(storage::NewId());
  crawler.record.set_job_started(SecondsOf(crawl.started_millis()));
  return absl::OkStatus();
}

absl::Status EndCrawl(const absl::Status& outcome, const internal::CrawlCounts& counts, glue::Crawler& crawler) {
  v1::LastCrawlInfo& last = *crawler.definition.mutable_last_crawl();
  last.Clear();
  last.set_start_time(std::floor(crawler.record.job_started()));
  last.set_status(outcome.ok() ? "SUCCEEDED" : "CANCELLED");
  const bool has_failed = !outcome.ok() && !absl::IsCancelled(outcome);
  if (has_failed) {
    last.set_status("FAILED");
    last.set_error_message(std::string(CutAtCharacter(Printable(outcome.message()), kMaxErrorBytes)));
  }
  crawler.record.clear_job_id();
  crawler.record.clear_job_started();

  ASSIGN_OR_RETURN(internal::CrawlHistory history, HistoryOf(crawler));
  if (history.crawls().empty()) return absl::OkStatus();  // It was cut off in a format 1 folder.
  internal::CrawlRecord& crawl = *history.mutable_crawls()->rbegin();
  crawl.set_state(outcome.ok() ? "COMPLETED" : "STOPPED");
  if (has_failed) crawl.set_state("FAILED");
  crawl.set_ended_millis(absl::IsAborted(outcome) ? crawl.started_millis() : absl::ToUnixMillis(absl::Now()));
  crawl.set_error(last.error_message());
  *crawl.mutable_counts() = counts;
  crawler.record.set_history(catalog::Serialize(history));
  return absl::OkStatus();
}

absl::Status KeepReport(catalog::Transaction& transaction, const glue::Crawler& crawler,
                        const glue::CrawlReport& report) {
  ASSIGN_OR_RETURN(const internal::CrawlHistory history, HistoryOf(crawler));
  std::set<std::string> kept;
  for (int i = std::max(0, history.crawls_size() - kReportsKept); i < history.crawls_size(); ++i)
    kept.insert(history.crawls(i).id());
  RETURN_IF_ERROR(glue::DeleteCrawlReports(transaction, crawler.definition.name(), kept));
  glue::PutCrawlReport(transaction, crawler.definition.name(), history.crawls().rbegin()->id(), report);
  return absl::OkStatus();
}

absl::StatusOr<glue::CrawlReport> ReportOf(const catalog::ReadTransaction& transaction, const glue::Crawler& crawler,
                                           const std::string& crawl_id) {
  const std::string& name = crawler.definition.name();
  ASSIGN_OR_RETURN(const internal::CrawlHistory history, HistoryOf(crawler));
  auto crawl = history.crawls().rbegin();
  if (!crawl_id.empty())
    crawl = std::ranges::find(crawl, history.crawls().rend(), crawl_id, &internal::CrawlRecord::id);
  if (crawl == history.crawls().rend()) {
    return GlueError(kEntityNotFound, absl::StrCat("The crawler ", name, " has no crawl",
                                                   crawl_id.empty() ? " yet" : " with the id ", crawl_id, "."));
  }
  ASSIGN_OR_RETURN(const auto stored, glue::FindCrawlReport(transaction, name, crawl->id()));
  glue::CrawlReport report = stored.value_or(glue::CrawlReport());
  report.set_crawler_name(name);
  report.set_crawl_id(crawl->id());
  report.set_state(crawl->state());
  report.set_start_time(SecondsOf(crawl->started_millis()));
  if (crawl->state() == "RUNNING") return report;
  report.set_end_time(SecondsOf(crawl->ended_millis()));
  if (!crawl->error().empty()) report.set_error_message(crawl->error());
  if (!stored) report.set_unrecorded(true);
  return report;
}

absl::StatusOr<v1::CrawlerMetrics> MetricsOf(const glue::Crawler& crawler) {
  ASSIGN_OR_RETURN(const internal::CrawlHistory history, HistoryOf(crawler));
  std::vector<double> runtimes;
  internal::CrawlCounts::Changes tables;
  for (const internal::CrawlRecord& crawl : history.crawls()) {
    if (crawl.state() == "RUNNING") continue;
    runtimes.push_back(SecondsOf(crawl.ended_millis() - crawl.started_millis()));
    tables = crawl.counts().tables();
  }
  v1::CrawlerMetrics metrics;
  metrics.set_crawler_name(crawler.definition.name());
  metrics.set_time_left_seconds(0);
  metrics.set_still_estimating(crawler.record.job_id() != 0);
  metrics.set_last_runtime_seconds(runtimes.empty() ? 0 : runtimes.back());
  std::ranges::sort(runtimes);
  metrics.set_median_runtime_seconds(runtimes.empty() ? 0 : runtimes[runtimes.size() / 2]);
  metrics.set_tables_created(tables.added());
  metrics.set_tables_updated(tables.updated());
  metrics.set_tables_deleted(tables.deleted());
  return metrics;
}

absl::StatusOr<v1::ListCrawlsResponse> ListHistory(const glue::Crawler& crawler, const v1::ListCrawlsRequest& request) {
  ASSIGN_OR_RETURN(const internal::CrawlHistory history, HistoryOf(crawler));
  std::string listing = "crawls " + request.crawler_name();
  for (const v1::CrawlsFilter& filter : request.filters()) listing += catalog::Serialize(filter);
  ASSIGN_OR_RETURN(const catalog::PagePosition start, catalog::DecodePageToken(listing, request.next_token()));
  auto crawl = history.crawls().rbegin();
  if (!start.resume_at.empty())
    crawl = std::ranges::find(crawl, history.crawls().rend(), start.resume_at, &internal::CrawlRecord::id);
  v1::ListCrawlsResponse response;
  for (; crawl != history.crawls().rend() && !response.has_next_token(); ++crawl) {
    bool is_wanted = true;
    for (const v1::CrawlsFilter& filter : request.filters()) {
      ASSIGN_OR_RETURN(const bool passes, Passes(*crawl, filter));
      is_wanted &= passes;
    }
    if (!is_wanted) continue;
    if (response.crawls_size() == catalog::PageSize(request, kCrawlsPerPage)) {
      response.set_next_token(catalog::EncodePageToken(listing, {crawl->id()}));
    } else {
      *response.add_crawls() = AsSent(*crawl);
    }
  }
  return response;
}

}  // namespace gluepot::crawler
