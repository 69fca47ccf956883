// The warnings of logged calls. Most need a sample of the table's values, so they are found when the log is read, and
// cost the calls themselves nothing.
#pragma once

#include <map>
#include <optional>

#include "absl/types/span.h"
#include "server/aids/log/request_log.h"
#include "server/catalog/catalog.h"
#include "server/catalog/links.h"

namespace gluepot::aids {

using WarningsByFilter = std::map<std::string, std::vector<std::string>>;

// Nothing if the table has gone or is hidden from the caller, even if another has its name.
std::optional<catalog::OpenTable> ReadFilteredTable(const catalog::Call& call, const FilteredTable& table);

// Fills in the warnings of each filter, from one sample of at most `sampled` of the table's partitions.
absl::Status FindFilterWarnings(const catalog::OpenTable& open, int sampled, WarningsByFilter& warnings);

// For one reading of a log. It samples each table once, for what its filters need, and looks at each filter once.
class FilterWarnings {
 public:
  FilterWarnings(const catalog::Call& call, absl::Span<const LoggedCall> calls);

  // Of one of those calls: those that its table now gives, or those that the log has kept if they are more. Warnings
  // quote stored values, so a reader with a policy or a principal gets them only from a table that it can open now.
  const std::vector<std::string>& Of(const LoggedCall& logged) const;

 private:
  bool is_restricted_;
  std::map<FilteredTable, WarningsByFilter> by_table_;  // Only the tables that could be opened.
};

}  // namespace gluepot::aids
