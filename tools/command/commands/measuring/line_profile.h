// Plays inputs on code that records its lines, and asks llvm-cov about them.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_LINE_PROFILE_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_LINE_PROFILE_H_

#include <string>
#include <vector>

#include "tools/command/commands/measuring/commands.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

struct LineProfile {
  Path code;    // The program or adapter that was measured.
  Path counts;  // In llvm-profdata's format.
  std::vector<std::string> left_out;  // Source files, as llvm-cov spells them.

  // The output of llvm-cov with these arguments.
  absl::StatusOr<std::string> Ask(std::vector<std::string> arguments) const;
  // The counts of each of `files`, and their `totals`.
  absl::StatusOr<Json> Summary() const;
};

// Plays the inputs that `options` name. One that crashes or hangs counts as far
// as it came. The counts are kept in `scratch`.
absl::StatusOr<LineProfile> RecordLines(const CoverageOptions& options,
                                        const Path& scratch);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_LINE_PROFILE_H_
