// How a fleet's cores, or its runs, are divided among the targets.

#include <algorithm>
#include <cmath>

#include "tools/command/fuzzing/fleet.h"

namespace wsfuzz {
namespace {

// A target's share of the time. The connection targets reach all of the core.
// An idle round halves the share, twice at most.
uint64_t WeightOf(Target target, const FleetPlan& plan) {
  constexpr uint64_t kWeights[] = {8, 6, 2, 2, 1, 2, 1};
  static_assert(std::size(kWeights) == kTargetNames.size());
  constexpr int kMostHalvings = 2;
  const auto idle = plan.idle_rounds.find(target);
  const int halvings = idle == plan.idle_rounds.end()
                           ? 0
                           : std::min(idle->second, kMostHalvings);
  return kWeights[static_cast<size_t>(target)] << (kMostHalvings - halvings);
}

// Linux gives a process a fifth less time for each step of niceness.
int NicenessOf(uint64_t weight, uint64_t heaviest) {
  return static_cast<int>(std::lround(
      std::log(static_cast<double>(heaviest) / static_cast<double>(weight)) /
      std::log(1.25)));
}

}  // namespace

std::vector<JobPlan> PlanJobs(const FleetPlan& plan,
                              const CampaignFolder& folder) {
  uint64_t total = 0;
  uint64_t heaviest = 0;
  for (const Target target : plan.targets) {
    total += WeightOf(target, plan) * plan.engines.size();
    heaviest = std::max(heaviest, WeightOf(target, plan));
  }
  std::vector<JobPlan> jobs;
  for (const Target target : plan.targets) {
    const uint64_t weight = WeightOf(target, plan);
    // Two jobs on one corpus would make a run of fixed length unrepeatable.
    const uint64_t copies =
        plan.runs ? 1 : (plan.cores.size() * weight + total - 1) / total;
    for (const auto& [engine, programs] : plan.engines) {
      for (uint64_t copy = 0; copy < copies; ++copy) {
        JobPlan& job = jobs.emplace_back(JobPlan{
            .target = target,
            .engine = engine,
            .programs = programs,
            .afl_mutator = plan.afl_mutator,
            .inputs = folder.inputs(target),
            .fresh = folder.fresh(target),
            .folder = folder.job(target, jobs.size() + 1),
            // libFuzzer takes 0 to mean any seed.
            .seed = std::max(
                plan.seed * 1000 + static_cast<uint32_t>(jobs.size()), 1U),
            .uses_dictionary = plan.uses_dictionaries,
            .finds_leaks = plan.finds_leaks,
            .tells_coverage = plan.tells_coverage,
            .outlasts_crashes = plan.outlasts_crashes,
            .patience = plan.patience,
            .niceness = NicenessOf(weight, heaviest),
            .cores = plan.cores});
        if (plan.runs) job.runs = (*plan.runs * weight + total - 1) / total;
      }
    }
  }
  return jobs;
}

}  // namespace wsfuzz
