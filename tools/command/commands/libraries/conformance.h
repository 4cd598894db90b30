// The committed seeds, played as a fixed suite.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_

#include <map>
#include <string>
#include <vector>

#include "tools/command/fuzzing/judgement.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {

// One signature, with the first seed that showed it.
struct Deviation {
  CrashSignature crash;
  Path seed;
  Target target = Target::kServer;
  size_t scenarios = 0;  // How many showed it.
};

struct Conformance {
  Result abilities;
  size_t scenarios = 0;
  // Each further hang would cost as long again.
  bool stopped_at_hang = false;
  Verdict::Counts exercised{};
  std::map<std::string, Deviation> deviations;  // By signature.

  PropertyVerdict VerdictOn(size_t property) const;
};

// Plays the seeds of the targets named, or else of all that are served.
absl::StatusOr<Conformance> PlaySeeds(Player& player,
                                      const std::vector<Target>& named);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_
