#include "fuzz/targets/library.h"

#include <algorithm>
#include <utility>

#include "fuzz/endpoints/call_gate.h"
#include "fuzz/endpoints/session.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/variants.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz {
namespace {

Verdict VerdictOn(const wsfuzz_endpoint& endpoint, const Script& script,
                  std::span<const Reads> reads) {
  Verdict verdict;
  library::JudgeConnection(endpoint, script, reads,
                           Play(endpoint, endpoint.connection, script, reads),
                           verdict);
  return verdict;
}

bool Misdelivers(const Verdict& verdict) {
  return std::any_of(verdict.objections().begin(), verdict.objections().end(),
                     library::ConcernsDelivery);
}

// C-01: what goes wrong only with control frames between fragments is named so.
void CompareWithoutControls(const wsfuzz_endpoint& endpoint,
                            const Script& script, const Reading& reading,
                            Verdict& verdict) {
  const std::optional<Script> other = WithoutControls(script, reading);
  if (!other) return;
  verdict.CountExercised(Id::kC01);
  if (!Misdelivers(verdict) ||
      Misdelivers(VerdictOn(endpoint, *other, other->reads))) {
    return;
  }
  for (Objection objection : verdict.SetAside(library::ConcernsDelivery)) {
    objection.id = Id::kC01;
    objection.clause = "message disturbed";
    objection.expected += ", as without the control frames";
    verdict.AddIndependent(std::move(objection));
  }
}

// C-07. A library may use its freedoms differently under other cuts, so each is
// judged by itself. A fault other than in messages or outcome keeps its name.
void CompareRecuts(const wsfuzz_endpoint& endpoint, const Script& script,
                   const Reading& reading, bool misdelivers, Verdict& verdict) {
  for (const Recut& recut : RecutsOf(script, reading, /*many=*/false)) {
    verdict.CountExercised(Id::kC07);
    const Verdict of_recut = VerdictOn(endpoint, script, recut.reads);
    for (Objection objection : of_recut.objections()) {
      if (library::ConcernsDelivery(objection)) {
        if (misdelivers) continue;
        objection.id = Id::kC07;
        objection.clause = "depends on the cuts";
      }
      objection.observed += Cat(", ", recut.how);
      verdict.AddIndependent(std::move(objection));
    }
  }
}

}  // namespace

std::vector<Side> PlayAndJudgeLibrary(const wsfuzz_endpoint& endpoint,
                                      const Scenario& scenario,
                                      Verdict& verdict,
                                      FeatureSink hit_feature) {
  std::vector<Side> sides;
  if (scenario.settings.target == Target::kPair) {
    Pair pair = PlayPair(endpoint, scenario);
    library::JudgePair(endpoint, pair, verdict);
    for (Side& side : pair.sides) sides.push_back(std::move(side));
  } else {
    Side& side =
        sides.emplace_back(Side{FitToLibrary(endpoint, Expand(scenario))});
    side.trace =
        Play(endpoint, endpoint.connection, side.script, side.script.reads);
  }
  for (const auto& [script, trace] : sides) {
    library::JudgeConnection(endpoint, script, script.reads, trace, verdict);
    const Reading reading = ReadRun(script, trace);
    if (hit_feature) CoverProtocol(script, reading, hit_feature);
    if (sides.size() > 1) continue;
    const bool misdelivers = Misdelivers(verdict);
    CompareWithoutControls(endpoint, script, reading, verdict);
    CompareRecuts(endpoint, script, reading, misdelivers, verdict);
  }
  return sides;
}

}  // namespace wsfuzz
