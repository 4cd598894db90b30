// All the jobs of one round. They run side by side and share the cores by
// weight, so a fault is found as soon as any target can find it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_WORKER_POOL_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_WORKER_POOL_H_

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/fuzzing/job.h"

namespace wsfuzz {

struct PoolPlan : FuzzerOptions {
  std::vector<Target> targets;
  std::map<Engine, Programs> engines;
  // Whichever is reached first ends the run. Both count all targets together.
  absl::Duration time = absl::InfiniteDuration();
  std::optional<uint64_t> runs;
  uint32_t seed = 1;
  bool uses_seeds = true;
  InputsByTarget borrowed;
  // For how many rounds in a row a target has gained no coverage.
  std::map<Target, int> idle_rounds;
};

// A job for each target and engine. Spare cores go to further ones, by weight.
std::vector<JobPlan> PlanJobs(const PoolPlan& plan,
                              const CampaignFolder& folder);

struct PoolReport {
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
  PoolReport& operator+=(const PoolReport& later);
};

// Callbacks of the worker pool. All but the last are optional.
struct PoolCallbacks {
  // Called a few times a second.
  std::function<absl::Status(const PoolReport&)> watch;
  // May remove files from the folder of a target's starting inputs.
  std::function<absl::Status(Target, const Path&)> screen;
  // Whether to fuzz on after this find, with its job started again if need be.
  std::function<absl::StatusOr<bool>(const Find&)> passes_over;
};

// Fuzzes until the plan is done, something is found or fails, or Ctrl-C.
absl::StatusOr<PoolReport> RunWorkerPool(const PoolCallbacks& callbacks,
                                         const PoolPlan& plan,
                                         const CampaignFolder& folder);

// A plan with its targets and engines filled in, and the player to go with it.
struct FuzzerBuild {
  PoolPlan plan;
  Programs for_player;
};

// Builds what it takes to fuzz each implementation with `engines`, which is
// "libfuzzer", "afl" or "both".
absl::StatusOr<std::vector<FuzzerBuild>> BuildFuzzers(
    const std::vector<Implementation>& impls,
    const std::vector<Target>& targets, const std::string& engines);

// Sets a variable of fuzz/ipc/environment.h for every engine.
void SetForFuzzers(PoolPlan& plan, const char* name, std::string_view value);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_WORKER_POOL_H_
