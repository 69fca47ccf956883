#include "server/aids/log/call_log.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "proto/glue_error.h"
#include "proto/support/utf8.h"
#include "server/logging/log.h"

namespace gluepot::aids {
namespace {

constexpr size_t kMaxLoggedBytes = 2048;

std::string Brief(absl::string_view text) {
  return absl::StrCat(CutAtCharacter(text, kMaxLoggedBytes), text.size() > kMaxLoggedBytes ? "..." : "");
}

std::string DescribeCall(absl::string_view operation, const catalog::Caller& caller, const calls::Subject& subject) {
  return absl::StrCat(caller.account, "/", caller.region, caller.guest_account.empty() ? "" : " guest ",
                      caller.guest_account, " ", operation, subject.database.empty() ? "" : " ", subject.database,
                      subject.table.empty() ? "" : ".", subject.table, subject.expression.empty() ? "" : " where ",
                      subject.expression);
}

std::string DescribeScan(const catalog::ScanReport& scan) {
  return absl::StrCat(", ", scan.access, scan.index_name.empty() ? "" : " ", scan.index_name, ", examined ",
                      scan.examined, ", returned ", scan.returned);
}

}  // namespace

void LogRefusal(absl::string_view operation, const absl::Status& error) {
  const std::string hint = Hint(error);
  logging::Warn(absl::StrCat(Brief(operation), ": ", ExceptionName(error), ": ", Brief(error.message()),
                             hint.empty() ? "" : " Hint: ", Brief(hint)));
}

void LogCall(RequestLog* requests, const catalog::Caller& caller, LoggedCall call, const absl::Status& outcome) {
  if (!outcome.ok()) {
    LogRefusal(DescribeCall(call.operation, caller, call.subject), outcome);
    call.exception = ExceptionName(outcome);
    call.message = std::string(outcome.message());
    call.hint = Hint(outcome);
  } else if (logging::IsVerbose()) {
    logging::Debug(absl::StrFormat("%s: ok in %.2f ms%s", Brief(DescribeCall(call.operation, caller, call.subject)),
                                   absl::ToDoubleMilliseconds(call.elapsed),
                                   call.scan ? Brief(DescribeScan(*call.scan)) : ""));
  }
  if (requests == nullptr || caller.observer) return;
  // As in CloudTrail, both accounts see a guest's call.
  if (!caller.guest_account.empty()) {
    LoggedCall as_guest = call;
    as_guest.host_account = caller.account;
    requests->Record(caller.In(caller.guest_account, caller.region), std::move(as_guest));
  }
  requests->Record(caller, std::move(call));
}

}  // namespace gluepot::aids
