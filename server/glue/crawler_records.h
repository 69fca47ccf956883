// Crawlers as they are stored. server/crawler runs them.
#pragma once

#include "gluepot/internal/crawler_configuration.pb.h"
#include "gluepot/v1/crawler.pb.h"
#include "server/glue/object_kinds.h"

namespace gluepot::glue {

using Crawler = catalog::NamedObject<v1::Crawler, kCrawlerKind>;

// Those whose record names a crawl, which may be running or have been cut off.
absl::StatusOr<std::vector<Crawler>> CrawlersWithCrawls(const catalog::ReadTransaction& transaction);

// Has those records name a crawl that never ran. Their crawls can then write nothing more, and show as cut off.
absl::Status DisownCrawls(catalog::Transaction& transaction);

absl::StatusOr<internal::CrawlerConfiguration> ConfigurationOf(const v1::Crawler& crawler);

// The members of its Targets that are not empty, such as "S3Targets".
std::vector<std::string> TargetKindsOf(const v1::Crawler& crawler);

}  // namespace gluepot::glue
