#include <algorithm>
#include <random>

#include "fuzz/ipc/environment.h"
#include "tools/command/commands/fuzzing/commands.h"
#include "tools/command/fuzzing/campaign.h"
#include "tools/command/fuzzing/summary.h"
#include "tools/command/fuzzing/worker_pool.h"
#include "tools/command/sockets/url.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr double kDefaultSeconds = 60;

absl::StatusOr<CampaignPlan> PlanCampaign(const RunOptions& options,
                                          const Result& abilities,
                                          PoolPlan pool) {
  ASSIGN_OR_RETURN(pool.targets, ServedTargets(options.targets, abilities));
  pool.runs = options.runs;
  if (options.seconds || !(options.runs || options.keep_going)) {
    pool.time = absl::Seconds(options.seconds.value_or(kDefaultSeconds));
  }
  pool.seed = options.seed.value_or(
      options.runs ? 1 : std::random_device()() % 1000000);
  pool.uses_seeds = !options.no_seeds;
  // Otherwise any allocation is a finding, and the fuzzers can go faster.
  pool.finds_leaks =
      !abilities.property_lacks[static_cast<size_t>(Id::kX08)].empty();
  // A running program is played one scenario at a time.
  pool.cores = UsableCores(IsUrl(options.impl.name) ? 1 : options.jobs);
  if (options.kernels) {
    SetForFuzzers(pool, environment::kKernels, Name(*options.kernels));
  }
  ASSIGN_OR_RETURN(pool.borrowed,
                   BorrowInputs(options.corpora, options.folder));
  CampaignPlan plan{
      .pool = pool,
      // Otherwise a run could stop at a known finding and pass, having fuzzed
      // nothing.
      .passes_known = options.keep_going || options.fail_on == FailOn::kNew,
      .passes_new = options.keep_going};
  if (options.keep_going && !options.runs) {
    ASSIGN_OR_RETURN(plan.pruner,
                     pool.engines.contains(Engine::kLibFuzzer)
                         ? pool.engines.at(Engine::kLibFuzzer)
                         : BuildImplementation(options.impl, pool.targets));
  }
  return plan;
}

ExitOr ExitOf(const Summary& summary) {
  RETURN_IF_ERROR(summary.report.failure);
  const bool fails = std::any_of(
      summary.findings.begin(), summary.findings.end(),
      [&](const FindingRecord& finding) { return summary.Fails(finding); });
  return fails ? Exit::kFinding : Exit::kClean;
}

}  // namespace

ExitOr RunCommand(const RunOptions& options) {
  // Better to learn now than after a night that it cannot be written.
  if (options.junit && !std::filesystem::is_other(*options.junit)) {
    RETURN_IF_ERROR(WriteFile(*options.junit, UnfinishedRunAsJunit()));
  }
  const Implementation& impl = options.impl;
  ASSIGN_OR_RETURN(
      const std::vector<FuzzerBuild> builds,
      BuildFuzzers({impl}, TargetsOrAll(options.targets), options.engine));
  Player player(builds[0].for_player);
  ASSIGN_OR_RETURN(Result abilities, player.Abilities());
  ASSIGN_OR_RETURN(const CampaignPlan plan,
                   PlanCampaign(options, abilities, builds[0].plan));
  const PoolPlan& pool = plan.pool;
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(options.folder));

  const bool is_endless = !pool.runs && pool.time == absl::InfiniteDuration();
  Note(Cat("Fuzzing ", impl.Describe(), ": ",
           Count(pool.targets.size(), "target"), " on ",
           Count(pool.cores.size(), "core"), ", seed ", pool.seed,
           is_endless ? ", until Ctrl-C." : "."));
  CatchInterrupts();
  FindingsStore store(folder, impl, player, options.kernels, plan.passes_known);
  RETURN_IF_ERROR(folder.CheckRoom());
  RETURN_IF_ERROR(store.Resume(pool.targets));
  HistoryWriter history(folder, impl, pool, abilities);
  const PoolReport report = RunCampaign(plan, folder, store, history);

  NoteObscured(report.Total().obscured, abilities);
  const std::vector<FindingRecord> findings = store.Findings();
  const Summary summary{impl,     pool,      folder,         report,
                        findings, abilities, options.fail_on};
  // A fuzzer that could not start must not read as "no finding".
  if (report.failure.ok() || report.Total().executions > 0 ||
      !findings.empty()) {
    Print(options.json ? SummaryAsJson(summary) : SummaryAsText(summary));
  }
  if (options.junit) {
    RETURN_IF_ERROR(WriteFile(*options.junit, SummaryAsJunit(summary)));
  }
  ASSIGN_OR_RETURN(const Exit exit, ExitOf(summary));
  RETURN_IF_ERROR(store.MarkReported());
  return exit;
}

}  // namespace wsfuzz
