#include "server/iceberg/history.h"

#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/iceberg/metadata.h"
#include "server/trees/members.h"

namespace gluepot::iceberg {

std::string CutHistory(std::string& json) {
  if (std::ssize(json) > kMaxMetadataBytes) return "";
  std::vector<absl::string_view> history;
  std::vector<absl::string_view> others;
  for (const absl::string_view member : trees::MembersAsWritten(json, kMaxMetadataDepth)) {
    const bool is_history = absl::StartsWith(member, R"("snapshots")") || absl::StartsWith(member, R"("snapshot-log")");
    (is_history ? history : others).push_back(member);
  }
  if (history.empty()) return "";
  std::string rest = absl::StrCat("{", absl::StrJoin(others, ","), "}");
  // The history is nearly all of the text, so it stays in the text's memory. Each member moves towards the start.
  size_t end = 0;
  for (const absl::string_view member : history) {
    json[end++] = ',';
    std::memmove(&json[end], member.data(), member.size());
    end += member.size();
  }
  json.resize(end);
  return std::exchange(json, std::move(rest));
}

}  // namespace gluepot::iceberg
