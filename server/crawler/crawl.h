// One run of a crawler. docs/reference/crawlers.md has the rules.
#pragma once

#include <stop_token>

#include "server/catalog/jobs.h"
#include "server/glue/crawler_records.h"
#include "server/lake/lake.h"

namespace gluepot::crawler {

// Reads all that the targets hold before it writes any table. Ends by storing LastCrawl and its report.
void RunCrawl(catalog::Catalog& catalog, const catalog::Caller& caller, const lake::Lake& lake,
              const glue::Crawler& crawler, const std::stop_token& stop, catalog::Progress& progress);

}  // namespace gluepot::crawler
