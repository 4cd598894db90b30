// The committed seeds and the systematic suite, or else a user's own scenarios,
// played for a verdict on each property.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/suite/suite.h"
#include "tools/command/fuzzing/judgement.h"
#include "tools/command/implementation/player.h"
#include "tools/command/implementation/unmatched_waivers.h"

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
  // A server that was not spawned cannot be started again.
  bool stopped_at_exit = false;
  Verdict::Counts exercised{};
  std::map<std::string, Deviation> deviations;  // By signature.
  UnmatchedWaivers unmatched_waivers;

  PropertyVerdict VerdictOn(size_t property) const;
};

struct SuitePlan {
  uint64_t limit = kSuiteLimit;
  Path output;  // For each case that is the first to show a finding.
};

// Plays the seeds of the targets named, or else of all that are served. They
// are the committed ones and the suite, or else the files below `folder`.
absl::StatusOr<Conformance> PlaySeeds(Player& player,
                                      const std::vector<Target>& named,
                                      const std::optional<Path>& folder,
                                      const SuitePlan& suite);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_LIBRARIES_CONFORMANCE_H_
