#include <algorithm>
#include <random>

#include "fuzz/targets/environment.h"
#include "tools/command/commands/fuzzing/commands.h"
#include "tools/command/fuzzing/engines.h"
#include "tools/command/fuzzing/findings.h"
#include "tools/command/fuzzing/summary.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr double kDefaultSeconds = 60;

void FillIn(const RunOptions& options, FleetPlan& plan) {
  plan.runs = options.runs;
  if (options.seconds || !options.runs) {
    plan.time = absl::Seconds(options.seconds.value_or(kDefaultSeconds));
  }
  plan.seed = options.seed.value_or(
      options.runs ? 1 : std::random_device()() % 1000000);
  plan.uses_seeds = !options.no_seeds;
  plan.cores = UsableCores(options.jobs);
  if (options.kernels) {
    SetForFuzzers(plan, environment::kKernels, Name(*options.kernels));
  }
}

}  // namespace

ExitOr RunCommand(const RunOptions& options) {
  const Subject& subject = options.subject;
  ASSIGN_OR_RETURN(
      std::vector<Outfit> outfits,
      BuildOutfits({subject}, TargetsOrAll(options.targets), options.engine));
  FleetPlan& plan = outfits[0].plan;
  FillIn(options, plan);
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(options.folder));

  Note(Cat("Fuzzing ", subject.Describe(), ": ",
           Count(plan.targets.size(), "target"), " on ",
           Count(plan.cores.size(), "core"), ", seed ", plan.seed, "."));
  CatchInterrupts();
  ASSIGN_OR_RETURN(const FleetReport report,
                   RunFleet(plan, folder, [&](const FleetReport& so_far) {
                     ShowProgress(ProgressLine(so_far, plan.time));
                   }));
  Player player(outfits[0].for_player);
  ASSIGN_OR_RETURN(
      const std::vector<Finding> findings,
      RecordFindings(player, subject, folder, report.finds, options.kernels));

  const Summary summary{subject, plan, folder, report, findings};
  Print(options.json ? SummaryAsJson(summary) : SummaryAsText(summary));
  return findings.empty() ? Exit::kClean : Exit::kFinding;
}

}  // namespace wsfuzz
