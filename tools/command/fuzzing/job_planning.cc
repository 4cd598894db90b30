// How a worker pool's cores, or its runs, are divided among the targets.

#include <algorithm>
#include <cmath>

#include "tools/command/fuzzing/worker_pool.h"

namespace wsfuzz {
namespace {

// A target's share of the time. An idle round halves it, twice at most.
uint64_t WeightOf(Target target, const PoolPlan& plan) {
  constexpr int kMostHalvings = 2;
  const auto idle = plan.idle_rounds.find(target);
  const int halvings = idle == plan.idle_rounds.end()
                           ? 0
                           : std::min(idle->second, kMostHalvings);
  return RowOf(target).weight << (kMostHalvings - halvings);
}

// Linux gives a process a fifth less time for each step of niceness.
int NicenessOf(uint64_t weight, uint64_t heaviest) {
  return static_cast<int>(std::lround(
      std::log(static_cast<double>(heaviest) / static_cast<double>(weight)) /
      std::log(1.25)));
}

}  // namespace

std::vector<JobPlan> PlanJobs(const PoolPlan& plan,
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
        JobPlan& job =
            jobs.emplace_back(JobPlan{plan, target, engine, programs});
        job.inputs = folder.inputs(target);
        job.fresh = folder.fresh(target);
        job.folder = folder.job(target, jobs.size());
        // libFuzzer takes 0 to mean any seed.
        job.seed = std::max(
            plan.seed * 1000 + static_cast<uint32_t>(jobs.size() - 1), 1U);
        job.niceness = NicenessOf(weight, heaviest);
        if (plan.runs) job.runs = (*plan.runs * weight + total - 1) / total;
      }
    }
  }
  return jobs;
}

}  // namespace wsfuzz
