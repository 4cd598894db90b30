// How a connection or a pair is played and judged, if it is not exact.

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/variants.h"

namespace wsfuzz {
namespace {

Verdict VerdictOn(const Executor& executor, const Script& script,
                  std::span<const Reads> reads) {
  Verdict verdict;
  library::JudgeConnection(executor.profile(), script, reads,
                           executor.Play(script, reads), verdict);
  return verdict;
}

bool OfDelivery(const Violation& violation) {
  return violation.concerns_delivery;
}

// Blames a wrong delivery on the one thing that sets this run apart.
void Blame(const library::Clause& clause, Violation& violation) {
  violation.id = clause.id;
  violation.clause = clause.text;
  violation.concerns_delivery = false;
}

bool Misdelivers(const Verdict& verdict) {
  return std::any_of(verdict.violations().begin(), verdict.violations().end(),
                     OfDelivery);
}

// C-01: what goes wrong only with control frames between fragments is named so.
void CompareWithoutControls(const Executor& executor, const Script& script,
                            const ReferenceParse& parse, Verdict& verdict) {
  const std::optional<Script> other = WithoutControls(script, parse);
  if (!other) return;
  verdict.CountExercised(Id::kC01);
  if (!Misdelivers(verdict) ||
      Misdelivers(VerdictOn(executor, *other, other->reads))) {
    return;
  }
  for (Violation violation : verdict.SetAside(OfDelivery)) {
    Blame(library::kClause<Id::kC01, "message disturbed">, violation);
    violation.expected += ", as without the control frames";
    verdict.AddIndependent(std::move(violation));
  }
}

// C-07. A library may use its freedoms differently under other cuts, so each is
// judged by itself. A fault other than in messages or outcome keeps its name.
void CompareRecuts(const Executor& executor, const Script& script,
                   const ReferenceParse& parse, bool misdelivers,
                   Verdict& verdict) {
  for (const Recut& recut : RecutsOf(script, parse, /*many=*/false)) {
    verdict.CountExercised(Id::kC07);
    const Verdict of_recut = VerdictOn(executor, script, recut.reads);
    for (Violation violation : of_recut.violations()) {
      if (OfDelivery(violation)) {
        if (misdelivers) continue;
        Blame(library::kClause<Id::kC07, "depends on the cuts">, violation);
      }
      violation.observed += Cat(", ", recut.how);
      verdict.AddIndependent(std::move(violation));
    }
  }
}

}  // namespace

std::vector<Side> PlayAndJudgeLibrary(const Executor& executor,
                                      const Scenario& scenario,
                                      Verdict& verdict,
                                      FeatureSink hit_feature) {
  std::vector<Side> sides;
  if (RowOf(scenario.settings.target).examiner == Examiner::kPair) {
    Pair pair = executor.PlayPair(scenario);
    library::JudgePair(executor.profile(), pair, verdict);
    for (Side& side : pair.sides) sides.push_back(std::move(side));
  } else {
    Side& side = sides.emplace_back(
        Side{FitToLibrary(executor.profile(), Expand(scenario))});
    side.trace = executor.Play(side.script, side.script.reads);
  }
  for (const auto& [script, trace] : sides) {
    library::JudgeConnection(executor.profile(), script, script.reads, trace,
                             verdict);
    const ReferenceParse parse = ParseRun(script, trace);
    if (hit_feature) CoverProtocol(script, parse, hit_feature);
    if (sides.size() > 1) continue;
    const bool misdelivers = Misdelivers(verdict);
    CompareWithoutControls(executor, script, parse, verdict);
    CompareRecuts(executor, script, parse, misdelivers, verdict);
  }
  return sides;
}

}  // namespace wsfuzz
