// The second step of a crawl: which folders are tables, and which are their partitions.
#pragma once

#include <string>
#include <vector>

#include "gluepot/internal/crawler_configuration.pb.h"
#include "server/crawler/survey.h"

namespace gluepot::crawler {

// The start of the name of a key whose folders are not `key=value`.
inline constexpr absl::string_view kUnnamedKey = "partition_";

struct FoundPartition {
  std::vector<std::string> values;
  std::string location;
  Contents contents;
};

struct FoundTable {
  std::string folder;  // Its own name.
  std::string location;
  std::vector<std::string> keys;
  std::vector<FoundPartition> partitions;
  Contents contents;
};

// `root` is at `location`. Fails, and names the folder, where Glue would make a table of each file.
absl::Status FindTables(const Folder& root, const std::string& location,
                        const internal::CrawlerConfiguration::Grouping& grouping, std::vector<FoundTable>& tables);

// Every column of the schemas. Each has the widest of its types or, if they are incompatible, the last.
lake::Schema MergedSchema(const Contents& contents);

}  // namespace gluepot::crawler
