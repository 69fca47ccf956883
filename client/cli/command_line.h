#pragma once

#include "absl/status/status.h"
#include "client/cli/command.h"

namespace gluepot::cli {

// Runs the subcommand of `program` that the command line names, or prints the help or version that it asks for.
absl::Status RunCommandLine(const Command& program, int argc, const char* const* argv);

}  // namespace gluepot::cli
