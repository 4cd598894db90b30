// All the jobs of one run. They run side by side and share the cores by weight,
// so a fault is found as soon as any target can find it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/job.h"

namespace wsfuzz {

struct FleetPlan {
  std::vector<Target> targets;
  std::map<Engine, Programs> engines;
  Path afl_mutator;
  // Whichever is reached first ends the run. Both count all targets together.
  absl::Duration time = absl::InfiniteDuration();
  std::optional<uint64_t> runs;
  uint32_t seed = 1;
  bool uses_seeds = true;
  bool uses_dictionaries = true;
  std::vector<int> cores;
};

// An input on which a fuzzer stopped.
struct Find {
  Target target;
  Path input;
  Path log;
};

struct FleetReport {
  struct OfTarget {
    Tally tally;
    size_t seeds = 0;
  };

  std::map<Target, OfTarget> targets;
  absl::Duration elapsed;   // Until the first find, if there is one.
  std::vector<Find> finds;  // The earliest first.

  Tally Total() const;
};

// Fuzzes until the plan is done, something is found, or Ctrl-C. Calls `watch`
// a few times a second.
absl::StatusOr<FleetReport> RunFleet(
    const FleetPlan& plan, const CampaignFolder& folder,
    const std::function<void(const FleetReport&)>& watch);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_
