#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "client/cli/progress.h"
#include "gluepot/v1/fixture.pb.h"
#include "proto/codec/fixture_files.h"

namespace gluepot::cli {
namespace {

constexpr Argument kFiles{"FILE", Argument::Kind::kOneOrMore,
                          "An export, or what `aws glue get-...` printed, in any order. - is standard input"};
constexpr Argument kReplace{"--replace", Argument::Kind::kFlag,
                            "Overwrite what exists. A replaced table keeps only the partitions in the files"};

absl::StatusOr<v1::FinishImportResponse> Send(const Invocation& invocation, std::set<std::string>& skipped) {
  Progress progress("records");
  v1::FinishImportRequest finish;
  const auto stage = [&](v1::StageImportRequest& request) -> absl::Status {
    ASSIGN_OR_RETURN(const auto response, invocation.client.Call(request));
    request.set_import_id(response.import_id());
    finish.set_import_id(response.import_id());
    skipped.insert(response.skipped_members().begin(), response.skipped_members().end());
    progress.Advance(request.records_size());
    return absl::OkStatus();
  };
  if (absl::Status staged = codec::ReadFixtureFiles(invocation.List(kFiles), stage); !staged.ok()) {
    v1::AbandonImportRequest abandon;
    abandon.set_import_id(finish.import_id());
    if (finish.has_import_id()) invocation.client.Call(abandon).IgnoreError();  // The server drops it in time.
    return staged;
  }
  progress.Announce("read; checking and applying them");
  if (invocation.Has(kReplace)) finish.set_if_exists("REPLACE");
  return invocation.client.Call(finish);
}

absl::Status Import(const Invocation& invocation) {
  std::set<std::string> skipped;
  ASSIGN_OR_RETURN(const auto done, Send(invocation, skipped));
  if (!skipped.empty())
    PrintNote("note: ", "Skipped members that gluepot does not know: " + absl::StrJoin(skipped, ", "));
  if (invocation.json) return PrintJson(done);
  PrintLine(absl::StrCat("Added ", done.added(), " and replaced ", done.replaced(), " object(s)."));
  if (done.dropped_partitions() > 0) {
    PrintLine(absl::StrCat("The replaced tables' ", done.dropped_partitions(), " earlier partition(s) were dropped."));
  }
  for (const std::string& name : done.implied_databases()) {
    PrintLine(absl::StrCat("Created the database ", name, ", which no file defines."));
  }
  return absl::OkStatus();
}

}  // namespace

Command ImportCommand() {
  return {
      .name = "import",
      .summary = "Add what files hold to one catalog: all of it, or nothing",
      .examples = {"gluepot import catalog.jsonl", "gluepot import tables.json partitions.json --replace"},
      .arguments = {kFiles, kReplace},
      .run = Import,
  };
}

}  // namespace gluepot::cli
