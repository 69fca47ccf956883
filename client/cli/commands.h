#pragma once

#include <vector>

#include "client/cli/command.h"

namespace gluepot::cli {

Command DatabasesCommand();
Command TablesCommand();
Command DescribeCommand();
Command PartitionsCommand();
Command IndexesCommand();
Command ExplainCommand();
Command CheckCommand();
Command GenerateCommand();
Command CallCommand();

// In the order of the help.
inline std::vector<Command> AllCommands() {
  return {DatabasesCommand(), TablesCommand(), DescribeCommand(), PartitionsCommand(), IndexesCommand(),
          ExplainCommand(),   CheckCommand(),  GenerateCommand(), CallCommand()};
}

}  // namespace gluepot::cli
