#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "gluepot/v1/request_log.pb.h"

namespace gluepot::cli {
namespace {

constexpr Argument kLast{"--last", Argument::Kind::kOptional, "Only the newest N calls", "N"};
constexpr Argument kClear{"--clear", Argument::Kind::kFlag, "Empty the log instead"};
constexpr Argument kFollow{"--follow", Argument::Kind::kFlag, "Then print each new call, until interrupted"};
constexpr int64_t kAllCalls = std::numeric_limits<int32_t>::max();
constexpr std::chrono::milliseconds kFollowInterval(100);

std::string Detail(const v1::LoggedCall& call) {
  std::string detail = call.has_expression() ? absl::StrCat("where ", call.expression(), ": ") : "";
  if (call.has_catalog_id())
    detail.insert(0, absl::StrCat("in the catalog of ", call.catalog_id(), detail.empty() ? " " : ", "));
  if (call.has_access()) {
    absl::StrAppend(&detail, call.access(), call.has_index_name() ? " " : "", call.index_name(), ", examined ",
                    call.examined(), ", returned ", call.returned(), call.glue_would_scan() ? "; Glue would scan" : "");
  }
  if (call.has_left_out()) absl::StrAppend(&detail, "left out ", call.left_out(), " that the caller may not see");
  absl::StrAppend(&detail, call.message(), call.has_hint() ? " Hint: " : "", call.hint());
  for (const std::string& warning : call.warnings())
    absl::StrAppend(&detail, ". Warning: ", absl::StripSuffix(warning, "."));
  return detail;
}

TextTable LogTable() { return TextTable({"TIME", "OPERATION", "ABOUT", "OUTCOME", "MS", "DETAIL"}); }

std::vector<std::string> RowOf(const v1::LoggedCall& call) {
  return {FormatTime(call.time()),
          call.operation(),
          absl::StrCat(call.database_name(), call.has_table_name() ? "." : "", call.table_name()),
          call.outcome(),
          absl::StrFormat("%.2f", call.millis()),
          Detail(call)};
}

void NoteDropped(const v1::GetRequestLogResponse& log) {
  if (log.dropped() == 0) return;
  PrintNote("gluepot: ", absl::StrCat("The log had no room to keep ", log.dropped(), " earlier calls."));
}

absl::StatusOr<v1::GetRequestLogResponse> NewestCalls(const client::Client& client, int64_t count) {
  v1::GetRequestLogRequest request;
  request.set_max_results(static_cast<int32_t>(std::min(count, kAllCalls)));
  return client.Call(request);
}

// The calls after the one numbered `seen`, as far as the log still has them. An idle log costs one call's worth.
absl::StatusOr<v1::GetRequestLogResponse> CallsAfter(const client::Client& client, int64_t seen) {
  for (int64_t count = 1;;) {
    ASSIGN_OR_RETURN(auto log, NewestCalls(client, count));
    if (log.calls().empty()) return log;
    const int64_t newest = log.calls().rbegin()->sequence();
    if (newest < seen) seen = 0;  // The server has restarted, or forgotten this log.
    if (log.calls_size() < count || log.calls(0).sequence() <= seen + 1) {
      log.mutable_calls()->DeleteSubrange(0,
                                          static_cast<int>(std::max<int64_t>(0, seen + 1 - log.calls(0).sequence())));
      return log;
    }
    count = 2 * (newest - seen);  // With room for those that come meanwhile.
  }
}

// Prints `log`, and then each new call, until the server goes or the user interrupts.
absl::Status Follow(const Invocation& invocation, v1::GetRequestLogResponse log) {
  TextTable text = LogTable();
  text.Widen({20, 24, 28, 24, 7});  // Rows that are yet to come must fit the heading.
  NoteDropped(log);
  int64_t seen = 0;
  while (true) {
    for (const v1::LoggedCall& call : log.calls()) {
      if (invocation.json) {
        RETURN_IF_ERROR(PrintJson(call));
      } else {
        text.AddRow(RowOf(call));
      }
      seen = call.sequence();
    }
    if (!invocation.json) text.Print();
    RETURN_IF_ERROR(FlushOutput());
    std::this_thread::sleep_for(kFollowInterval);

    const int64_t dropped = log.dropped();
    ASSIGN_OR_RETURN(log, CallsAfter(invocation.client, seen));
    if (log.calls().empty()) continue;
    // Numbers go on after the log is cleared, so the first one seen says nothing of what was missed.
    const int64_t missed = seen == 0 ? log.dropped() - dropped : log.calls(0).sequence() - seen - 1;
    if (missed > 0) {
      PrintNote("gluepot: ", absl::StrCat(missed, " call(s) were dropped or cleared before they could be shown."));
    }
  }
}

absl::Status ClearLog(const Invocation& invocation) {
  if (invocation.Has(kLast) || invocation.Has(kFollow)) {
    return GlueError(kUsageError, "--clear empties the whole log, so it takes no --last or --follow");
  }
  ASSIGN_OR_RETURN(const auto response, invocation.client.Call(v1::ClearRequestLogRequest()));
  if (invocation.json) return PrintJson(response);
  PrintLine("The request log is empty.");
  return absl::OkStatus();
}

absl::Status Log(const Invocation& invocation) {
  if (invocation.Has(kClear)) return ClearLog(invocation);
  ASSIGN_OR_RETURN(const int64_t last, invocation.Has(kLast) ? WholeNumberOf(invocation, kLast) : kAllCalls);
  if (last < 1) return GlueError(kUsageError, "--last must be at least 1");
  ASSIGN_OR_RETURN(auto log, NewestCalls(invocation.client, last));
  if (invocation.Has(kFollow)) return Follow(invocation, std::move(log));
  if (invocation.json) return PrintJson(log);
  TextTable text = LogTable();
  for (const v1::LoggedCall& call : log.calls()) text.AddRow(RowOf(call));
  text.Print();
  NoteDropped(log);
  return absl::OkStatus();
}

}  // namespace

Command LogCommand() {
  return {
      .name = "log",
      .summary = "Show the catalog's latest Glue, Athena and Lake Formation calls, oldest first",
      .examples = {"gluepot log --last 20", "gluepot log --follow", "gluepot log --clear"},
      .arguments = {kLast, kFollow, kClear},
      .run = Log,
  };
}

}  // namespace gluepot::cli
