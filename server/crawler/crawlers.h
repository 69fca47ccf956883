// Glue's operations on crawlers.
#pragma once

#include "gluepot/v1/crawl.pb.h"
#include "gluepot/v1/crawl_report.pb.h"
#include "gluepot/v1/crawler.pb.h"
#include "server/aids/faults/fault_board.h"
#include "server/catalog/jobs.h"
#include "server/lake/lake.h"

namespace gluepot::crawler {

absl::StatusOr<v1::CreateCrawlerResponse> CreateCrawler(const catalog::Call& call, v1::CreateCrawlerRequest& request);
absl::StatusOr<v1::GetCrawlerResponse> GetCrawler(const catalog::Call& call, v1::GetCrawlerRequest& request,
                                                  catalog::Jobs& crawls);
absl::StatusOr<catalog::Encoded<v1::GetCrawlersResponse>> GetCrawlers(const catalog::Call& call,
                                                                      v1::GetCrawlersRequest& request,
                                                                      catalog::Jobs& crawls);
absl::StatusOr<catalog::Encoded<v1::ListCrawlersResponse>> ListCrawlers(const catalog::Call& call,
                                                                        v1::ListCrawlersRequest& request,
                                                                        catalog::Jobs& crawls);
absl::StatusOr<v1::BatchGetCrawlersResponse> BatchGetCrawlers(const catalog::Call& call,
                                                              v1::BatchGetCrawlersRequest& request,
                                                              catalog::Jobs& crawls);
absl::StatusOr<v1::UpdateCrawlerResponse> UpdateCrawler(const catalog::Call& call, v1::UpdateCrawlerRequest& request,
                                                        catalog::Jobs& crawls);
absl::StatusOr<v1::DeleteCrawlerResponse> DeleteCrawler(const catalog::Call& call, v1::DeleteCrawlerRequest& request,
                                                        catalog::Jobs& crawls);
absl::StatusOr<v1::StartCrawlerResponse> StartCrawler(const catalog::Call& call, v1::StartCrawlerRequest& request,
                                                      catalog::Jobs& crawls, const lake::Lake& lake,
                                                      aids::FaultBoard& faults);
absl::StatusOr<v1::StopCrawlerResponse> StopCrawler(const catalog::Call& call, v1::StopCrawlerRequest& request,
                                                    catalog::Jobs& crawls);
absl::StatusOr<catalog::Encoded<v1::GetCrawlerMetricsResponse>> GetCrawlerMetrics(const catalog::Call& call,
                                                                                  v1::GetCrawlerMetricsRequest& request,
                                                                                  catalog::Jobs& crawls);
absl::StatusOr<v1::ListCrawlsResponse> ListCrawls(const catalog::Call& call, v1::ListCrawlsRequest& request,
                                                  catalog::Jobs& crawls);

// An Admin operation.
absl::StatusOr<v1::GetCrawlReportResponse> GetCrawlReport(const catalog::Call& call, v1::GetCrawlReportRequest& request,
                                                          catalog::Jobs& crawls);

// Stops the crawls of the owner's catalog that none of its crawlers names any longer, and waits for them to end.
absl::Status EndDisownedCrawls(catalog::Catalog& catalog, const catalog::Caller& owner, catalog::Jobs& crawls);

}  // namespace gluepot::crawler
