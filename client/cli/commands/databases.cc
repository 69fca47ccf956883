#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "client/library/paging.h"
#include "gluepot/v1/database.pb.h"

namespace gluepot::cli {
namespace {

absl::Status ListDatabases(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto response, client::ListAll(invocation.client, v1::GetDatabasesRequest()));
  if (invocation.json) return PrintJson(response);
  TextTable text({"NAME", "LOCATION", "DESCRIPTION"});
  for (const v1::Database& database : response.database_list()) {
    text.AddRow({database.name(), database.location_uri(), database.description()});
  }
  text.Print();
  return absl::OkStatus();
}

}  // namespace

Command DatabasesCommand() {
  return {
      .name = "databases",
      .summary = "List the databases",
      .examples = {"gluepot databases", "gluepot databases --region eu-west-1 --format json"},
      .run = ListDatabases,
  };
}

}  // namespace gluepot::cli
