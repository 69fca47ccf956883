// The warnings of logged calls. Most need a sample of the table's values, so they are found when the log is read, and
// cost the calls themselves nothing.
#pragma once

#include <map>
#include <optional>

#include "server/aids/log/request_log.h"
#include "server/catalog/catalog.h"
#include "server/partitions/value_sample.h"

namespace gluepot::aids {

// For one reading of a log. It samples each table once, and looks at each filter once.
class FilterWarnings {
 public:
  explicit FilterWarnings(const catalog::Call& call) : call_(call) {}

  // If its table now gives none, those that were found when it ran.
  const std::vector<std::string>& Of(const LoggedCall& logged);

 private:
  struct SampledTable {
    catalog::Table table;
    partitions::ValuesByKey values;
  };

  absl::StatusOr<SampledTable> Sample(const catalog::TableName& name) const;
  std::vector<std::string> Find(const catalog::TableName& name, const std::string& expression);

  const catalog::Call& call_;
  std::map<std::pair<std::string, std::string>, absl::StatusOr<SampledTable>> tables_;
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> found_;
};

}  // namespace gluepot::aids
