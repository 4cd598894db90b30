#include "tools/command/fuzzing/fleet.h"

#include <algorithm>
#include <cmath>

#include "absl/time/clock.h"
#include "tools/command/fuzzing/seeds.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr absl::Duration kPollInterval = absl::Milliseconds(10);
constexpr absl::Duration kWatchInterval = absl::Milliseconds(250);
// How long the others get to end by themselves after a find or Ctrl-C.
constexpr absl::Duration kGrace = absl::Seconds(1);

// A target's share of the time. The connection targets reach all of the core.
uint64_t WeightOf(Target target) {
  constexpr uint64_t kWeights[] = {8, 6, 2, 2, 1, 2, 1};
  static_assert(std::size(kWeights) == kTargetNames.size());
  return kWeights[static_cast<size_t>(target)];
}

// Linux gives a process a fifth less time for each step of niceness.
int NicenessOf(uint64_t weight, uint64_t heaviest) {
  return static_cast<int>(std::lround(
      std::log(static_cast<double>(heaviest) / static_cast<double>(weight)) /
      std::log(1.25)));
}

// A job for each target and engine. Spare cores go to further ones, by weight.
std::vector<JobPlan> PlanJobs(const FleetPlan& plan,
                              const CampaignFolder& folder) {
  uint64_t total = 0;
  uint64_t heaviest = 0;
  for (const Target target : plan.targets) {
    total += WeightOf(target) * plan.engines.size();
    heaviest = std::max(heaviest, WeightOf(target));
  }
  std::vector<JobPlan> jobs;
  for (const Target target : plan.targets) {
    const uint64_t weight = WeightOf(target);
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
            .corpus = folder.corpus(target),
            .seeds = folder.work() / "seeds" / Name(target),
            .folder = folder.work() / Cat(Name(target), "-", jobs.size() + 1),
            // libFuzzer takes 0 to mean any seed.
            .seed = std::max(
                plan.seed * 1000 + static_cast<uint32_t>(jobs.size()), 1U),
            .uses_dictionary = plan.uses_dictionaries,
            .niceness = NicenessOf(weight, heaviest),
            .cores = plan.cores});
        if (plan.runs) job.runs = (*plan.runs * weight + total - 1) / total;
      }
    }
  }
  return jobs;
}

void UpdateTallies(const std::vector<Job>& jobs, FleetReport& report) {
  for (auto& [target, of_target] : report.targets) of_target.tally = {};
  for (const Job& job : jobs) {
    report.targets[job.plan().target].tally += job.ReadTally();
  }
}

// Returns once all have ended, with the first that tripped.
const Job* Supervise(std::vector<Job>& jobs, absl::Duration time,
                     FleetReport& report,
                     const std::function<void(const FleetReport&)>& watch) {
  const absl::Time start = absl::Now();
  absl::Time watched = start;
  absl::Time kill_time = absl::InfiniteFuture();
  const Job* first_tripped = nullptr;
  for (bool any_runs = true; any_runs; absl::SleepFor(kPollInterval)) {
    const absl::Time now = absl::Now();
    if (!first_tripped) report.elapsed = now - start;
    any_runs = false;
    for (Job& job : jobs) {
      if (now >= kill_time) job.Kill();
      any_runs |= job.IsRunning();
      if (!first_tripped && job.HasTripped()) first_tripped = &job;
      if (first_tripped || Interrupted()) {
        kill_time = std::min(kill_time, now + kGrace);
      }
      if (now - start >= time || kill_time != absl::InfiniteFuture()) {
        job.AskToStop();
      }
    }
    if (now - watched >= kWatchInterval) {
      watched = now;
      UpdateTallies(jobs, report);
      watch(report);
    }
  }
  return first_tripped;
}

}  // namespace

Tally FleetReport::Total() const {
  Tally total;
  for (const auto& [target, of_target] : targets) total += of_target.tally;
  return total;
}

absl::StatusOr<FleetReport> RunFleet(
    const FleetPlan& plan, const CampaignFolder& folder,
    const std::function<void(const FleetReport&)>& watch) {
  FleetReport report;
  const std::vector<JobPlan> job_plans = PlanJobs(plan, folder);
  for (const JobPlan& job : job_plans) {
    if (report.targets.emplace(job.target, FleetReport::OfTarget()).second &&
        plan.uses_seeds) {
      ASSIGN_OR_RETURN(report.targets[job.target].seeds,
                       StageSeeds(job.target, job.seeds));
    }
  }
  std::vector<Job> jobs;
  for (const JobPlan& job_plan : job_plans) {
    ASSIGN_OR_RETURN(Job job, Job::Start(job_plan));
    jobs.push_back(std::move(job));
  }
  const Job* first_tripped = Supervise(jobs, plan.time, report, watch);
  UpdateTallies(jobs, report);

  absl::Status failure;
  for (Job& job : jobs) {
    const absl::StatusOr<std::vector<Path>> inputs = job.Collect();
    failure.Update(inputs.status());
    for (const Path& input : inputs.value_or(std::vector<Path>())) {
      report.finds.insert(
          &job == first_tripped ? report.finds.begin() : report.finds.end(),
          {job.plan().target, input, job.plan().log()});
    }
  }
  // One job's failure must not cost us another's find.
  if (report.finds.empty()) {
    RETURN_IF_ERROR(failure);
  }
  return report;
}

}  // namespace wsfuzz
