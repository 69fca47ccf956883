#include <unistd.h>

#include <iostream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "client/library/paging.h"
#include "gluepot/v1/catalog.pb.h"
#include "gluepot/v1/database.pb.h"

namespace gluepot::cli {
namespace {

constexpr Argument kYes{"--yes", Argument::Kind::kFlag, "Do not ask. Needed where there is no terminal"};

absl::Status Confirm(const client::Client& client) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    return GlueError(kUsageError, "There is no terminal to ask at, so nothing was reset.", "Add --yes to go ahead.");
  }
  ASSIGN_OR_RETURN(const auto listing, client::ListAll(client, v1::GetDatabasesRequest()));
  const client::Options& options = client.options();
  PrintNote("", absl::StrCat("The catalog of ", options.account.empty() ? "the default account" : options.account,
                             " in ", options.region.empty() ? "the default region" : options.region, " at ",
                             options.endpoint, " has ", listing.database_list_size(), " database(s)."));
  std::cerr << "Delete everything in it? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  return answer == "y" || answer == "yes" ? absl::OkStatus() : GlueError(kCommandFailed, "Nothing was reset.");
}

absl::Status Reset(const Invocation& invocation) {
  if (!invocation.Has(kYes)) RETURN_IF_ERROR(Confirm(invocation.client));
  ASSIGN_OR_RETURN(const auto response, invocation.client.Call(v1::ResetCatalogRequest()));
  if (invocation.json) return PrintJson(response);
  PrintLine("The catalog is empty.");
  return absl::OkStatus();
}

}  // namespace

Command ResetCommand() {
  return {
      .name = "reset",
      .summary = "Empty one catalog. Its snapshots, and other accounts and regions, stay",
      .examples = {"gluepot reset", "gluepot reset --region eu-west-1 --yes"},
      .arguments = {kYes},
      .run = Reset,
  };
}

}  // namespace gluepot::cli
