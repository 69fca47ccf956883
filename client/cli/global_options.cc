#include "client/cli/global_options.h"

#include <cstdlib>

namespace gluepot::cli {
namespace {

Choices FormatChoices(const client::Options&, absl::string_view) { return {"text", "json"}; }

}  // namespace

GlobalOptions GlobalOptions::FromEnvironment() {
  const auto read = [](const char* name, std::string& value) {
    const char* text = std::getenv(name);
    if (text != nullptr && *text != '\0') value = text;
  };
  GlobalOptions globals;
  read("GLUEPOT_ENDPOINT", globals.client.endpoint);
  // The last one that is set wins.
  for (const char* name : {"AWS_DEFAULT_REGION", "AWS_REGION", "GLUEPOT_REGION"}) read(name, globals.client.region);
  read("GLUEPOT_ACCOUNT", globals.client.account);
  read("GLUEPOT_ACCESS_KEY", globals.client.access_key);
  return globals;
}

std::vector<GlobalOptions::Slot> GlobalOptions::Slots() {
  constexpr auto kValue = Argument::Kind::kOptional;
  return {
      {{"--endpoint", kValue, "The server's URL or HOST:PORT (GLUEPOT_ENDPOINT, else 127.0.0.1:4571)", "URL"},
       &client.endpoint},
      {{"--region", kValue, "The catalog's region (GLUEPOT_REGION, AWS_REGION, AWS_DEFAULT_REGION, else us-east-1)",
        "R"},
       &client.region},
      {{"--account", kValue, "The catalog's account (GLUEPOT_ACCOUNT, else 123456789012)", "A"}, &client.account},
      {{"--access-key", kValue, "Call under this key's policy (GLUEPOT_ACCESS_KEY)", "KEY"}, &client.access_key},
      {{"--format", kValue, "Tables for people, or one JSON document", "text|json", FormatChoices}, &format},
  };
}

Choices OptionNames(const Command& command) {
  Choices names;
  for (const Argument& argument : command.arguments) {
    if (IsOption(argument.name)) names.emplace_back(argument.name);
  }
  GlobalOptions globals;
  for (const GlobalOptions::Slot& slot : globals.Slots()) names.emplace_back(slot.option.name);
  names.emplace_back("--help");
  return names;
}

}  // namespace gluepot::cli
