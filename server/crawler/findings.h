// What a crawl's user should know, though it does not fail the crawl. docs/reference/crawlers.md explains each kind.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace gluepot::crawler {

namespace finding {

inline constexpr absl::string_view kFileAsTable = "file-as-table";
inline constexpr absl::string_view kFileRemark = "file-remark";
inline constexpr absl::string_view kHiddenFiles = "hidden-files";
inline constexpr absl::string_view kLineBreaks = "line-breaks";
inline constexpr absl::string_view kMovedColumn = "moved-column";
inline constexpr absl::string_view kNoData = "no-data";
inline constexpr absl::string_view kNotRetired = "not-retired";
inline constexpr absl::string_view kNotSplit = "not-split";
inline constexpr absl::string_view kPartitionNotStored = "partition-not-stored";
inline constexpr absl::string_view kQuotedFields = "quoted-fields";
inline constexpr absl::string_view kSchemaConflict = "schema-conflict";
inline constexpr absl::string_view kSplit = "split";
inline constexpr absl::string_view kStrayFiles = "stray-files";
inline constexpr absl::string_view kTableLog = "table-log";
inline constexpr absl::string_view kTableNotStored = "table-not-stored";
inline constexpr absl::string_view kUnknownFile = "unknown-file";
inline constexpr absl::string_view kUnreadableFile = "unreadable-file";

}  // namespace finding

struct Finding {
  absl::string_view kind;
  std::string location;
  std::string message;  // Whole sentences, which name the location too.
};

using FindingSink = absl::FunctionRef<void(const Finding&)>;

}  // namespace gluepot::crawler
