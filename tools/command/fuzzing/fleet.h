// All the jobs of one round. They run side by side and share the cores by
// weight, so a fault is found as soon as any target can find it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/corpus.h"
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
  InputsByTarget borrowed;
  // For how many rounds in a row a target has gained no coverage.
  std::map<Target, int> idle_rounds;
  absl::Duration patience;  // As JobPlan has it.
  bool finds_leaks = false;
  bool tells_coverage = false;
  bool outlasts_crashes = false;
};

// A job for each target and engine. Spare cores go to further ones, by weight.
std::vector<JobPlan> PlanJobs(const FleetPlan& plan,
                              const CampaignFolder& folder);

struct FleetReport {
  struct OfTarget {
    Tally tally;
    size_t seeds = 0;
    std::map<Engine, uint64_t> coverage;  // As Job::ReadCoverage, once known.
  };

  std::map<Target, OfTarget> targets;
  absl::Duration elapsed;   // Until the first of `finds`, if there is one.
  std::vector<Find> finds;  // Those not passed over, the earliest first.
  absl::Status failure;     // Of a job, or of the disk.

  Tally Total() const;
  // Adds a later round.
  FleetReport& operator+=(const FleetReport& later);
};

// Those who run a fleet may have a say in it. Only the last is needed.
struct FleetHooks {
  // Called a few times a second.
  std::function<absl::Status(const FleetReport&)> watch;
  // May remove files from the folder of a target's starting inputs.
  std::function<absl::Status(Target, const Path&)> screen;
  // Whether to fuzz on after this find, with its job started again if need be.
  std::function<absl::StatusOr<bool>(const Find&)> passes_over;
};

// Fuzzes until the plan is done, something is found or fails, or Ctrl-C.
absl::StatusOr<FleetReport> RunFleet(const FleetHooks& hooks,
                                     const FleetPlan& plan,
                                     const CampaignFolder& folder);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FLEET_H_
