// Fuzzing planted faults, each on one core, until they are found.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_HUNT_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_HUNT_H_

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/command/commands/measuring/commands.h"
#include "tools/command/implementation/mutant_list.h"

namespace wsfuzz {

// One mutant fuzzed once.
struct Hunt {
  std::optional<std::string> found;  // The finding's ID.
  double seconds = 0;
  std::set<std::string> others;  // IDs under which it showed before.

  // A survivor would have taken longer than any that was found.
  bool operator<(const Hunt& other) const {
    return (found ? seconds : INFINITY) <
           (other.found ? other.seconds : INFINITY);
  }
};

struct Score {
  Mutant mutant;
  std::vector<Hunt> hunts;  // From the quickest.

  const Hunt& median() const { return hunts[hunts.size() / 2]; }
};

// After Ctrl-C, the hunts that had ended.
absl::StatusOr<std::vector<Score>> HuntAll(const MutantsOptions& options,
                                           const std::vector<Mutant>& mutants);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_HUNT_H_
