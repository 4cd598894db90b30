#include "tools/command/commands/measuring/hunt.h"

#include <algorithm>
#include <mutex>

#include "fuzz/ipc/environment.h"
#include "tools/command/fuzzing/findings.h"
#include "tools/command/fuzzing/worker_pool.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/parallel.h"

namespace wsfuzz {
namespace {

PoolPlan PlanOfHunt(const MutantsOptions& options, PoolPlan plan, int core,
                    size_t repeat) {
  plan.time = absl::Seconds(options.seconds);
  if (options.seeds_only) plan.runs = 0;
  plan.seed = options.seed + static_cast<uint32_t>(repeat);
  plan.uses_seeds = !options.no_seeds;
  plan.cores = {core};
  if (!options.baseline.empty()) {
    SetForFuzzers(plan, environment::kBaseline, options.baseline);
    plan.afl_mutator.clear();
  }
  if (options.baseline == "raw") {
    // Raw bytes make no calls, and the seeds and words are in engine form.
    std::erase_if(plan.targets,
                  [](Target target) { return !Plays(target, WireBytes{}); });
    plan.uses_seeds = plan.uses_dictionary = false;
  }
  return plan;
}

absl::StatusOr<std::string> IdOf(const Find& find, Player& player,
                                 bool is_raw) {
  // The monitors must not name what the raw baseline stumbled on.
  if (is_raw) {
    if (find.is_hang) return Cat(kTimeoutId);
    ASSIGN_OR_RETURN(const std::string log, ReadFile(find.log));
    return ReadReport(log).value_or(BareCrash("crash", "")).id;
  }
  ASSIGN_OR_RETURN(const Finding finding, Confirm(player, find));
  return finding.is_flaky && find.is_hang ? "" : finding.reproducer.crash.id;
}

// A fault of a shared part breaks many properties. The clock runs until it has
// shown under an ID that is expected of it.
absl::StatusOr<Hunt> RunHunt(const Mutant& mutant, const PoolPlan& plan,
                             const Programs& for_player, bool is_raw) {
  const ScratchFolder scratch;
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(scratch.path()));
  Player player(for_player);
  Hunt hunt;
  const auto passes_over = [&](const Find& find) -> absl::StatusOr<bool> {
    if (hunt.found) return false;
    ASSIGN_OR_RETURN(const std::string id, IdOf(find, player, is_raw));
    if (is_raw ||
        std::count(mutant.expected.begin(), mutant.expected.end(), id) > 0) {
      hunt.found = id;
    } else if (!id.empty()) {
      hunt.others.insert(id);
    }
    return !hunt.found;
  };
  ASSIGN_OR_RETURN(const PoolReport report,
                   RunWorkerPool({.passes_over = passes_over}, plan, folder));
  // One job's failure must not cost us another's find.
  if (!hunt.found && !report.failure.ok()) return report.failure;
  if (!hunt.found && !hunt.others.empty()) {
    hunt.found = hunt.others.extract(hunt.others.begin()).value();
  }
  hunt.seconds = absl::ToDoubleSeconds(report.elapsed);
  return hunt;
}

}  // namespace

absl::StatusOr<std::vector<Score>> HuntAll(const MutantsOptions& options,
                                           const std::vector<Mutant>& mutants) {
  std::vector<Implementation> impls;
  std::vector<Score> scores;
  for (const Mutant& mutant : mutants) {
    impls.emplace_back(options.impl).name = "mutant:" + mutant.name;
    scores.push_back({mutant});
  }
  ASSIGN_OR_RETURN(
      std::vector<FuzzerBuild> builds,
      BuildFuzzers(impls, TargetsOrAll(options.targets), options.engine));
  for (size_t i = 0; i < builds.size(); ++i) {
    if (!mutants[i].is_of_starter) continue;
    ASSIGN_OR_RETURN(const Result abilities,
                     Player(builds[i].for_player).Abilities());
    ASSIGN_OR_RETURN(builds[i].plan.targets,
                     ServedTargets(options.targets, abilities));
  }
  CatchInterrupts();
  const std::vector<int> cores = UsableCores(options.jobs);
  const size_t count = mutants.size() * options.repeats;
  std::mutex mutex;
  size_t done = 0;
  RETURN_IF_ERROR(ForEachInParallel(
      count, cores.size(), [&](size_t thread) { return cores[thread]; },
      [&](int core, size_t i) -> absl::Status {
        if (Interrupted()) return absl::OkStatus();
        const FuzzerBuild& build = builds[i / options.repeats];
        ASSIGN_OR_RETURN(
            const Hunt hunt,
            RunHunt(mutants[i / options.repeats],
                    PlanOfHunt(options, build.plan, core, i % options.repeats),
                    build.for_player, options.baseline == "raw"));
        if (Interrupted()) return absl::OkStatus();
        const std::lock_guard lock(mutex);
        Score& score = scores[i / options.repeats];
        score.hunts.push_back(hunt);
        ShowProgress(Cat(++done, " of ", count, " done: ", score.mutant.name));
        return absl::OkStatus();
      }));
  std::erase_if(scores, [](const Score& score) { return score.hunts.empty(); });
  for (Score& score : scores) std::sort(score.hunts.begin(), score.hunts.end());
  return scores;
}

}  // namespace wsfuzz
