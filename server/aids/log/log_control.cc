#include "server/aids/log/log_control.h"

#include <limits>
#include <map>

#include "server/aids/log/listings.h"

namespace gluepot::aids {
namespace {

void Describe(const LoggedCall& call, v1::LoggedCall& described) {
  described.set_time(static_cast<double>(absl::ToUnixMillis(call.start)) / 1000);
  described.set_millis(static_cast<double>(absl::ToInt64Microseconds(call.elapsed)) / 1000);
  described.set_operation(call.operation);
  if (!call.subject.database.empty()) described.set_database_name(FoldName(call.subject.database));
  if (!call.subject.table.empty()) described.set_table_name(FoldName(call.subject.table));
  if (!call.subject.expression.empty()) described.set_expression(call.subject.expression);
  described.set_outcome(call.exception.empty() ? "OK" : call.exception);
  if (!call.message.empty()) described.set_message(call.message);
  if (!call.hint.empty()) described.set_hint(call.hint);
  if (!call.host_account.empty()) described.set_catalog_id(call.host_account);
  if (call.left_out > 0) described.set_left_out(call.left_out);
  if (!call.scan) return;
  described.set_access(std::string(call.scan->access));
  if (!call.scan->index_name.empty()) described.set_index_name(call.scan->index_name);
  described.set_examined(call.scan->examined);
  described.set_returned(call.scan->returned);
  described.set_glue_would_scan(call.scan->glue_would_scan);
  if (call.scan->is_next_page) described.set_next_page(true);
}

// Warnings quote stored values, so a reader with a policy or a principal sees only those of a table that it can open.
class ShownWarnings {
 public:
  explicit ShownWarnings(const catalog::Call& reader) : reader_(reader) {}

  std::vector<std::string> Of(const LoggedCall& logged) {
    const bool is_root = !reader_.caller.has_policy && reader_.caller.identity.empty();
    if (is_root || logged.warnings.empty()) return logged.warnings;
    if (const auto table = TableToSample(logged); table && CanOpen(*table)) return logged.warnings;
    return {"The filter has a warning that this key may not see. Read the log with a key that has no policy."};
  }

 private:
  bool CanOpen(const FilteredTable& table) {
    const auto [entry, is_new] = can_open_.try_emplace(table);
    if (is_new) entry->second = ReadFilteredTable(reader_, table).has_value();
    return entry->second;
  }

  const catalog::Call& reader_;
  std::map<FilteredTable, bool> can_open_;
};

}  // namespace

absl::StatusOr<v1::GetRequestLogResponse> GetRequestLog(const catalog::Call& call, v1::GetRequestLogRequest& request,
                                                        RequestLog& log, WarningKeeper& keeper) {
  const int count = request.has_max_results() ? request.max_results() : std::numeric_limits<int>::max();
  const RequestLog::Excerpt excerpt = log.Newest(call.caller, count, keeper.Finish(call.caller));
  v1::GetRequestLogResponse response;
  ShownWarnings warnings(call);
  Listings listings;
  int64_t sequence = excerpt.first_sequence;
  for (const LoggedCall& logged : excerpt.calls) {
    v1::LoggedCall& described = *response.add_calls();
    described.set_sequence(sequence++);
    Describe(logged, described);
    const int64_t earliest = listings.Add(described.sequence(), logged.tokens);
    if (earliest != described.sequence()) described.set_continues(earliest);
    for (const std::string& warning : warnings.Of(logged)) described.add_warnings(warning);
  }
  response.set_dropped(excerpt.dropped);
  if (!request.list_catalogs()) return response;
  for (const catalog::Caller& called : log.Called()) {
    v1::CatalogName& name = *response.add_catalogs();
    name.set_account(called.account);
    name.set_region(called.region);
  }
  return response;
}

absl::StatusOr<v1::ClearRequestLogResponse> ClearRequestLog(const catalog::Call& call, v1::ClearRequestLogRequest&,
                                                            RequestLog& log) {
  log.Clear(call.caller);
  return v1::ClearRequestLogResponse();
}

}  // namespace gluepot::aids
