// The only file of the CLI that includes CLI11, which is slow to compile.
#include "client/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace gluepot::cli {
namespace {

struct GlobalOptions {
  client::Options client;
  std::string format = "text";
};

GlobalOptions ReadEnvironment() {
  const auto read = [](const char* name, std::string& value) {
    const char* text = std::getenv(name);
    if (text != nullptr && *text != '\0') value = text;
  };
  GlobalOptions globals;
  read("GLUEPOT_ENDPOINT", globals.client.endpoint);
  read("GLUEPOT_REGION", globals.client.region);
  read("GLUEPOT_ACCOUNT", globals.client.account);
  read("GLUEPOT_ACCESS_KEY", globals.client.access_key);
  return globals;
}

// Every command gets these, so that they may stand anywhere on the line.
void DeclareGlobalOptions(CLI::App& app, GlobalOptions& globals) {
  const auto declare = [&app](const char* name, const char* value_name, std::string& value, const std::string& help) {
    return app.add_option(name, value, help)->option_text(value_name)->group("Global options")->take_last();
  };
  declare("--endpoint", "HOST:PORT", globals.client.endpoint,
          absl::StrCat("The server's gRPC address (GLUEPOT_ENDPOINT, else ", client::Options().endpoint, ")"));
  declare("--region", "R", globals.client.region, "The catalog's region (GLUEPOT_REGION, else us-east-1)");
  declare("--account", "A", globals.client.account, "The catalog's account (GLUEPOT_ACCOUNT, else 123456789012)");
  declare("--access-key", "KEY", globals.client.access_key, "Call under this key's policy (GLUEPOT_ACCESS_KEY)");
  declare("--format", "text|json", globals.format, "Tables for people, or one JSON document")
      ->check(CLI::IsMember({"text", "json"}));
}

void DeclareArgument(CLI::App& app, const Argument& argument) {
  using enum Argument::Kind;
  CLI::Option* option = argument.kind == kFlag ? app.add_flag(argument.name) : app.add_option(argument.name);
  option->description(argument.help)->type_name(argument.value_name);
  option->required(argument.kind == kRequired || argument.kind == kOneOrMore);
  if (argument.kind == kOneOrMore) option->expected(1, -1)->allow_extra_args();
  if (argument.kind == kPair) option->expected(2)->option_text(argument.value_name);
}

void Declare(CLI::App& app, const Command& command, GlobalOptions& globals) {
  app.require_subcommand(0, 1);
  for (const Argument& argument : command.arguments) DeclareArgument(app, argument);
  DeclareGlobalOptions(app, globals);
  app.footer(absl::StrCat("Examples:\n  ", absl::StrJoin(command.examples, "\n  ")));
  for (const Command& subcommand : command.subcommands) {
    Declare(*app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands"), subcommand, globals);
  }
}

// The innermost command that the line names, as typed: "gluepot indexes create".
std::string CommandPath(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return chosen.empty() ? app.get_name() : absl::StrCat(app.get_name(), " ", CommandPath(*chosen.front()));
}

absl::Status UsageError(const CLI::App& app, absl::string_view message) {
  const CLI::App* root = &app;
  while (root->get_parent() != nullptr) root = root->get_parent();
  return GlueError(kUsageError, message, absl::StrCat("See ", CommandPath(*root), " --help."));
}

absl::Status Run(const CLI::App& app, const Command& command, const GlobalOptions& globals) {
  std::map<std::string, std::vector<std::string>> values;
  for (const Argument& argument : command.arguments) {
    const CLI::Option& option = *app.get_option(argument.name);
    if (!option.empty()) values[argument.name] = option.results();
  }
  for (const Command& subcommand : command.subcommands) {
    const CLI::App& chosen = *app.get_subcommand(subcommand.name);
    if (!chosen.parsed()) continue;
    if (values.empty()) return Run(chosen, subcommand, globals);
    return UsageError(app, absl::StrCat(values.begin()->first, " must come after '", subcommand.name, "'"));
  }
  if (command.run == nullptr) return UsageError(app, "A command is required");

  absl::StatusOr<client::Client> client = client::Client::Create(globals.client);
  if (!client.ok()) return GlueError(kUsageError, client.status().message(), Hint(client.status()));
  return command.run({*std::move(client), globals.format == "json", std::move(values)});
}

}  // namespace

absl::Status RunCommandLine(const Command& program, int argc, const char* const* argv) {
  GlobalOptions globals = ReadEnvironment();
  CLI::App app(program.summary, program.name);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app.get_formatter()->enable_footer_formatting(false);  // Or it would break the examples' lines.
#endif
  app.set_version_flag("--version", "gluepot " GLUEPOT_VERSION);
  Declare(app, program, globals);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error.what());
  }
  return Run(app, program, globals);
}

}  // namespace gluepot::cli
