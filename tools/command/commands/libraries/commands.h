// The subcommands for somebody's own library (docs/libraries.md).

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_COMMANDS_H_

#include <optional>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

struct CheckOptions {
  Implementation impl;
  std::vector<Target> targets;
  std::optional<Path> seeds;  // Unset: the committed ones.
  Path output = ".wsfuzz/suite";
  bool json = false;
};
ExitOr CheckCommand(const CheckOptions& options);

struct InitOptions {
  Path folder = ".";
};
ExitOr InitCommand(const InitOptions& options);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_COMMANDS_H_
