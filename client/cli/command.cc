#include "client/cli/command.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gluepot::cli {

absl::StatusOr<TableName> TableOf(const Invocation& invocation) {
  if (!invocation.Has(kTableArgument)) return GlueError(kUsageError, "DB.TABLE is required");
  absl::string_view text = invocation.Text(kTableArgument);
  const absl::string_view separator = absl::ConsumePrefix(&text, "\"") ? "\"." : ".";
  std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits(separator, 1));
  if (parts.first.empty() || parts.second.empty()) {
    return GlueError(kUsageError, absl::StrCat("'", invocation.Text(kTableArgument), "' is not DB.TABLE"),
                     "Name a table with its database, such as analytics.orders.");
  }
  return TableName{std::move(parts.first), std::move(parts.second)};
}

}  // namespace gluepot::cli
