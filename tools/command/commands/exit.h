#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_EXIT_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_EXIT_H_

#include "tools/command/support/status.h"

namespace wsfuzz {

// The exit status. Of several, the highest counts.
enum class Exit { kClean = 0, kFinding = 1, kTrouble = 2 };
using ExitOr = absl::StatusOr<Exit>;

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_EXIT_H_
