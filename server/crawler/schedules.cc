#include "server/crawler/schedules.h"

#include "server/catalog/errors.h"
#include "server/crawler/cron.h"
#include "server/glue/crawler_records.h"

namespace gluepot::crawler {
namespace {

constexpr Exception kNoSchedule{"NoScheduleException", absl::StatusCode::kFailedPrecondition};
constexpr Exception kSchedulerNotRunning{"SchedulerNotRunningException", absl::StatusCode::kFailedPrecondition};

template <class Response>
absl::StatusOr<Response> EditSchedule(const catalog::Call& call, const std::string& name,
                                      absl::FunctionRef<absl::Status(v1::Crawler&)> edit) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(std::optional<glue::Crawler> crawler, glue::Crawler::Find(transaction, name));
  if (!crawler)
    return GlueError(kEntityNotFound, absl::StrCat("Crawler with name ", name, " does not exist not found."));
  RETURN_IF_ERROR(edit(crawler->definition));
  crawler->Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  return Response();
}

}  // namespace

absl::StatusOr<v1::UpdateCrawlerScheduleResponse> UpdateCrawlerSchedule(const catalog::Call& call,
                                                                        v1::UpdateCrawlerScheduleRequest& request) {
  return EditSchedule<v1::UpdateCrawlerScheduleResponse>(call, request.crawler_name(), [&](v1::Crawler& crawler) {
    crawler.clear_schedule();
    if (request.schedule().empty()) return absl::OkStatus();
    crawler.mutable_schedule()->set_schedule_expression(request.schedule());
    crawler.mutable_schedule()->set_state("SCHEDULED");
    return CheckCron(request.schedule());
  });
}

absl::StatusOr<v1::StartCrawlerScheduleResponse> StartCrawlerSchedule(const catalog::Call& call,
                                                                      v1::StartCrawlerScheduleRequest& request) {
  return EditSchedule<v1::StartCrawlerScheduleResponse>(call, request.crawler_name(), [](v1::Crawler& crawler) {
    if (!crawler.has_schedule()) return GlueError(kNoSchedule, "No schedule found.");
    crawler.mutable_schedule()->set_state("SCHEDULED");
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::StopCrawlerScheduleResponse> StopCrawlerSchedule(const catalog::Call& call,
                                                                    v1::StopCrawlerScheduleRequest& request) {
  return EditSchedule<v1::StopCrawlerScheduleResponse>(call, request.crawler_name(), [](v1::Crawler& crawler) {
    if (!crawler.has_schedule()) return GlueError(kSchedulerNotRunning, "Scheduler is already stopped.");
    crawler.mutable_schedule()->set_state("NOT_SCHEDULED");
    return absl::OkStatus();
  });
}

}  // namespace gluepot::crawler
