#include <algorithm>
#include <random>

#include "fuzz/targets/environment.h"
#include "tools/command/commands/fuzzing/commands.h"
#include "tools/command/fuzzing/campaign.h"
#include "tools/command/fuzzing/engines.h"
#include "tools/command/fuzzing/summary.h"
#include "tools/command/report/junit.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr double kDefaultSeconds = 60;

absl::StatusOr<CampaignPlan> PlanCampaign(const RunOptions& options,
                                          const Result& abilities,
                                          FleetPlan fleet) {
  ASSIGN_OR_RETURN(fleet.targets, ServedTargets(options.targets, abilities));
  fleet.runs = options.runs;
  if (options.seconds || !(options.runs || options.keep_going)) {
    fleet.time = absl::Seconds(options.seconds.value_or(kDefaultSeconds));
  }
  fleet.seed = options.seed.value_or(
      options.runs ? 1 : std::random_device()() % 1000000);
  fleet.uses_seeds = !options.no_seeds;
  // Otherwise any allocation is a finding, and the fuzzers can go faster.
  fleet.finds_leaks =
      !abilities.property_lacks[static_cast<size_t>(Id::kX08)].empty();
  fleet.cores = UsableCores(options.jobs);
  if (options.kernels) {
    SetForFuzzers(fleet, environment::kKernels, Name(*options.kernels));
  }
  ASSIGN_OR_RETURN(fleet.borrowed,
                   BorrowInputs(options.corpora, options.folder));
  CampaignPlan plan{
      .fleet = fleet,
      // A run that stopped at a finding which does not count would pass
      // unearned.
      .passes_known = options.keep_going || options.fail_on == FailOn::kNew,
      .passes_new = options.keep_going};
  if (options.keep_going && !options.runs) {
    ASSIGN_OR_RETURN(plan.pruner,
                     fleet.engines.contains(Engine::kLibFuzzer)
                         ? fleet.engines.at(Engine::kLibFuzzer)
                         : BuildSubject(options.subject, fleet.targets));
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
  const Subject& subject = options.subject;
  ASSIGN_OR_RETURN(
      const std::vector<Outfit> outfits,
      BuildOutfits({subject}, TargetsOrAll(options.targets), options.engine));
  Player player(outfits[0].for_player);
  ASSIGN_OR_RETURN(const Result abilities, player.Abilities());
  ASSIGN_OR_RETURN(const CampaignPlan plan,
                   PlanCampaign(options, abilities, outfits[0].plan));
  const FleetPlan& fleet = plan.fleet;
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(options.folder));

  const bool is_endless = !fleet.runs && fleet.time == absl::InfiniteDuration();
  Note(Cat("Fuzzing ", subject.Describe(), ": ",
           Count(fleet.targets.size(), "target"), " on ",
           Count(fleet.cores.size(), "core"), ", seed ", fleet.seed,
           is_endless ? ", until Ctrl-C." : "."));
  CatchInterrupts();
  Ledger ledger(folder, subject, player, options.kernels, plan.passes_known);
  RETURN_IF_ERROR(folder.CheckRoom());
  RETURN_IF_ERROR(ledger.Resume(fleet.targets));
  HistoryWriter history(folder, subject, fleet, abilities);
  const FleetReport report = RunCampaign(plan, folder, ledger, history);

  const std::vector<FindingRecord> findings = ledger.Findings();
  const Summary summary{subject,  fleet,     folder,         report,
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
  RETURN_IF_ERROR(ledger.MarkReported());
  return exit;
}

}  // namespace wsfuzz
