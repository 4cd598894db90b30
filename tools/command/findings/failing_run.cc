#include "tools/command/findings/failing_run.h"

#include "fuzz/monitors/variants.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

// A crash leaves no word of the run that it ended, so each is played alone.
absl::StatusOr<FailingRun> FindCrashingRun(Player& player,
                                           const Reproducer& original) {
  std::vector<Scenario> runs = {original.scenario};
  if (RowOf(runs[0].settings.target).examiner == Examiner::kConnection &&
      !HasSurroundings(runs[0])) {
    const Script script = Expand(original.scenario);
    for (const Recut& recut : RecutsOf(script)) {
      Script other = script;
      other.reads = recut.reads;
      runs.push_back(Lift(std::move(other)));
    }
  }
  for (const Scenario& run : runs) {
    ASSIGN_OR_RETURN(const Examination alone,
                     player.Examine(run, RequestKind::kOwnRun));
    if (alone.Find(original.crash.signature)) {
      return FailingRun{run, RequestKind::kOwnRun};
    }
  }
  return FailingRun{original.scenario};
}

}  // namespace

absl::StatusOr<FailingRun> FindFailingRun(Player& player,
                                          const Reproducer& original) {
  const auto& [scenario, crash] = original;
  if (!FindId(crash.id) && crash.id != kTimeoutId) {
    return FindCrashingRun(player, original);
  }
  // Of an exact endpoint, only a handshake's fault is traced to a variant.
  if (crash.level == RequirementLevel::kExact &&
      (!scenario.settings.handshake || crash.id == kTimeoutId)) {
    return FailingRun{scenario};
  }
  ASSIGN_OR_RETURN(const Examination own,
                   player.Examine(scenario, RequestKind::kVerdict));
  return FailingRun{own.VariantFor(crash.signature).value_or(scenario)};
}

}  // namespace wsfuzz
