#include "gluepot/v1/fault.pb.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "gluepot/v1/rules.pb.h"

namespace gluepot::cli {
namespace {

using enum Argument::Kind;

std::string AsTyped(absl::string_view kind) { return absl::StrReplaceAll(absl::AsciiStrToLower(kind), {{"_", "-"}}); }

Choices KindChoices(const client::Options&, absl::string_view) {
  const auto* field = v1::AddFaultRequest::descriptor()->FindFieldByNumber(v1::AddFaultRequest::kKindFieldNumber);
  Choices kinds;
  for (const std::string& kind : field->options().GetExtension(v1::rules).one_of()) kinds.push_back(AsTyped(kind));
  return kinds;
}

Choices SwitchChoices(const client::Options&, absl::string_view) { return {"on", "off"}; }

constexpr Argument kKind{
    "KIND", kRequired,
    "throttle, internal-error, conflict, quota-exceeded, delay, error-after-write, hold-index or hold-crawl", "",
    KindChoices};
constexpr Argument kOperationOption{"--operation", kOptional,
                                    "Only this operation, such as UpdateTable or athena:GetDatabase", "NAME",
                                    OperationChoices};
constexpr Argument kDatabaseOption{"--database", kOptional, "Only calls about this database", "DB", DatabaseChoices};
constexpr Argument kTable{"--table", kOptional, "Only calls about this table", "DB.TABLE", TableChoices};
constexpr Argument kCount{"--count", kOptional, "End after striking N calls, not when cleared", "N"};
constexpr Argument kShare{"--share", kOptional, "Strike this share of the matching calls, such as 0.25", "SHARE"};
constexpr Argument kSeed{"--seed", kOptional, "The same seed makes the same choices (default 0)", "N"};
constexpr Argument kDelay{"--delay-millis", kOptional, "How long delay waits, or hold-index or hold-crawl holds", "N"};
constexpr Argument kSwitch{"STATE", kRequired, "on or off", "", SwitchChoices};

absl::Status ReadTarget(const Invocation& invocation, v1::AddFaultRequest& request) {
  if (invocation.Has(kOperationOption)) request.set_operation(invocation.Text(kOperationOption));
  if (invocation.Has(kDatabaseOption)) request.set_database_name(invocation.Text(kDatabaseOption));
  if (!invocation.Has(kTable)) return absl::OkStatus();
  if (invocation.Has(kDatabaseOption))
    return GlueError(kUsageError, "Give --database DB or --table DB.TABLE, not both");
  ASSIGN_OR_RETURN(const TableName table, TableOf(invocation, kTable));
  request.set_database_name(table.database);
  request.set_table_name(table.table);
  return absl::OkStatus();
}

absl::Status Add(const Invocation& invocation) {
  using Request = v1::AddFaultRequest;
  Request request;
  request.set_kind(absl::StrReplaceAll(absl::AsciiStrToUpper(invocation.Text(kKind)), {{"-", "_"}}));
  RETURN_IF_ERROR(ReadTarget(invocation, request));
  RETURN_IF_ERROR(ReadWhole(invocation, kCount, &Request::set_count, request));
  RETURN_IF_ERROR(ReadWhole(invocation, kSeed, &Request::set_seed, request));
  RETURN_IF_ERROR(ReadWhole(invocation, kDelay, &Request::set_delay_millis, request));
  if (invocation.Has(kShare)) {
    double share = 0;
    if (!absl::SimpleAtod(invocation.Text(kShare), &share)) {
      return GlueError(kUsageError,
                       absl::StrCat("--share must be a number such as 0.25, not '", invocation.Text(kShare), "'"));
    }
    request.set_share(share);
  }
  absl::Status added = CallAndSay(invocation, request, absl::StrCat("Added ", request.kind(), "."));
  if (added.ok()) return added;
  return WithSuggestion(added, AsTyped(request.kind()), KindChoices({}, ""));
}

absl::Status ListFaults(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto response, invocation.client.Call(v1::ListFaultsRequest()));
  if (invocation.json) return PrintJson(response);
  const auto or_any = [](const std::string& name) { return name.empty() ? "*" : name; };
  TextTable text({"KIND", "OPERATION", "TABLE", "STRUCK", "SHARE", "DELAY"});
  for (const v1::Fault& fault : response.faults()) {
    text.AddRow({fault.kind(), or_any(fault.operation()),
                 or_any(fault.database_name()) + "." + or_any(fault.table_name()),
                 absl::StrCat(fault.struck(), fault.has_count() ? absl::StrCat(" of ", fault.count()) : ""),
                 fault.has_share() ? absl::StrCat(fault.share(), " (seed ", fault.seed(), ")") : "",
                 fault.has_delay_millis() ? absl::StrCat(fault.delay_millis(), " ms") : ""});
  }
  text.Print();
  for (const std::string& table : response.held_tables()) PrintLine("An index of " + table + " is held in CREATING.");
  if (response.has_awkward_seed())
    PrintLine(absl::StrCat("Awkward mode is on, with seed ", response.awkward_seed(), "."));
  return absl::OkStatus();
}

absl::Status ClearFaults(const Invocation& invocation) {
  return CallAndSay(invocation, v1::ClearFaultsRequest(), "The catalog has no faults.");
}

absl::Status SetAwkward(const Invocation& invocation) {
  const std::string& state = invocation.Text(kSwitch);
  if (state != "on" && state != "off") return GlueError(kUsageError, "STATE must be on or off, not '" + state + "'");
  v1::SetAwkwardRequest request;
  request.set_enabled(state == "on");
  RETURN_IF_ERROR(ReadWhole(invocation, kSeed, &v1::SetAwkwardRequest::set_seed, request));
  return CallAndSay(invocation, request, "Awkward mode is " + state + ".");
}

}  // namespace

Command FaultCommand() {
  const Command add{
      .name = "add",
      .summary = "Have matching Glue, Athena or Lake Formation calls fail or wait",
      .examples = {"gluepot fault add throttle --operation GetPartitions --count 2",
                   "gluepot fault add conflict --table analytics.orders --share 0.25 --seed 7"},
      .arguments = {kKind, kOperationOption, kDatabaseOption, kTable, kCount, kShare, kSeed, kDelay},
      .run = Add,
  };
  const Command list{
      .name = "list",
      .summary = "List the faults that can still strike",
      .examples = {"gluepot fault list"},
      .run = ListFaults,
  };
  const Command clear{
      .name = "clear",
      .summary = "Remove all faults, and release held indexes and crawls",
      .examples = {"gluepot fault clear"},
      .run = ClearFaults,
  };
  return {
      .name = "fault",
      .summary = "Add, list or clear one catalog's faults: throttling, errors, conflicts, delays",
      .examples = {add.examples.front(), clear.examples.front()},
      .subcommands = {add, list, clear},
  };
}

Command AwkwardCommand() {
  return {
      .name = "awkward",
      .summary = "Have one catalog do all that Glue may do and clients forget, such as sending empty pages",
      .examples = {"gluepot awkward on --seed 7", "gluepot awkward off"},
      .arguments = {kSwitch, kSeed},
      .run = SetAwkward,
  };
}

}  // namespace gluepot::cli
