// How a connection or a pair is played and judged, if it is not exact.

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/library/diagnosis.h"
#include "fuzz/harness/surroundings.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/monitors/variants.h"
#include "fuzz/scenario/bulk.h"

namespace wsfuzz {
namespace {

using library::Finding;

// C-07. A library may use its freedoms differently under other cuts, so each
// run is judged by itself. `shown` is what the script's own cuts have shown.
void JudgeRecuts(const Executor& executor, const Script& script,
                 const ReferenceParse& parse, std::vector<Finding> shown,
                 Verdict& verdict) {
  const Script* once_clean = shown.empty() ? &script : nullptr;
  Script other = script;
  for (const auto& [how, reads] : RecutsOf(script, parse, /*many=*/false)) {
    other.reads = reads;
    const library::Trial trial(executor, other);
    const Trace& trace = trial.run->trace;
    if (trial.findings.empty() && !trace.unforced_cut && !trace.inconclusive) {
      verdict.CountExercised(Id::kC07);
    }
    for (const Finding& symptom : trial.findings) {
      if (HasSignature(shown, symptom)) continue;
      if (auto cause =
              BlameOtherConnection(executor, other, symptom, once_clean)) {
        return verdict.AddIndependent(*std::move(cause));
      }
      shown.push_back(symptom);
      for (Finding& cause :
           library::Diagnosis(executor, other, symptom).Run()) {
        if (symptom.symptom == library::Symptom::kRefused) {
          cause.AddAlias(Alias::Kind::kFormer, "C-07 depends on the cuts");
        }
        if (!cause.variant) {
          cause.variant = trial.run;
          cause.observed += Cat(", ", how);
        }
        verdict.AddIndependent(std::move(cause));
      }
    }
    if (trial.Divergence()) return;
  }
}

// A library may wait for the rest of an invalid frame, and has then shown
// nothing. So it is given that rest.
void JudgeFinishedFrame(const Executor& executor, const Side& side,
                        const ReferenceParse& parse, Verdict& verdict) {
  constexpr uint64_t kLongest = 1 << 17;
  const auto& [script, trace] = side;
  const std::optional<Fault>& fault = parse.received.fault;
  if (!fault || fault->frame_end != kNever || fault->header.length > kLongest ||
      script.wire.size() < fault->frame_start + fault->header.size() ||
      trace.First(Event::kFail) || trace.First(Event::kClose)) {
    return;
  }
  library::FrameList list(script, script.wire.size());
  list.last().Resize(static_cast<size_t>(fault->header.length));
  const library::Trial trial(executor, list);
  for (const Finding& symptom : trial.findings) {
    if (symptom.frame_start != fault->frame_start) continue;
    for (Finding& cause :
         library::Diagnosis(executor, trial.run->script, symptom).Run()) {
      if (!cause.variant) cause.variant = trial.run;
      verdict.AddIndependent(std::move(cause));
    }
  }
}

void JudgeSide(const Executor& executor, const Side& side, bool is_alone,
               Verdict& verdict, FeatureSink hit_feature) {
  const auto& [script, trace] = side;
  std::vector<Finding> symptoms =
      library::SymptomsOf(executor.profile(), side, verdict);
  if (!symptoms.empty()) {
    if (auto cause = BlameOtherConnection(executor, script, symptoms[0])) {
      return verdict.AddIndependent(*std::move(cause));
    }
  }
  bool has_diverged = false;
  for (const Finding& symptom : symptoms) {
    has_diverged |= symptom.diverges();
    for (Finding& cause : library::Diagnosis(executor, script, symptom).Run()) {
      // One side of a pair is a simpler run by itself.
      if (!is_alone && !cause.variant) {
        cause.variant = std::make_shared<Side>(side);
      }
      verdict.AddIndependent(std::move(cause));
    }
  }
  // The rest of such a run is not judged, so it earns no coverage. That steers
  // the search towards inputs that get past a waived divergence.
  if (has_diverged) return;
  const ReferenceParse parse = ParseRun(script, trace);
  if (hit_feature) CoverProtocol(script, parse, hit_feature);
  if (is_alone && !(hit_feature && IsHeavy(script))) {
    JudgeRecuts(executor, script, parse, std::move(symptoms), verdict);
    JudgeFinishedFrame(executor, side, parse, verdict);
  }
}

// The judge counts only the turns that passed.
void CountViolationsAsExercise(Verdict& verdict) {
  for (const Violation& violation : verdict.violations()) {
    verdict.CountExercised(violation.id);
  }
}

}  // namespace

std::vector<Side> PlayAndJudgeLibrary(const Executor& executor,
                                      const Scenario& scenario,
                                      Verdict& verdict,
                                      FeatureSink hit_feature) {
  if (scenario.settings.handshake) {
    return {PlayAndJudgeHandshake(executor, scenario, verdict, hit_feature)};
  }
  std::vector<Side> sides;
  if (RowOf(scenario.settings.target).examiner != Examiner::kPair) {
    Side& side = sides.emplace_back(
        Side{FitToLibrary(executor.profile(), Expand(scenario))});
    side.trace = executor.Play(side.script, side.script.reads);
    JudgeSide(executor, side, /*is_alone=*/true, verdict, hit_feature);
    CountViolationsAsExercise(verdict);
    return sides;
  }

  Pair pair = executor.PlayPair(scenario);
  for (const Side& side : pair.sides) {
    JudgeSide(executor, side, /*is_alone=*/false, verdict, hit_feature);
  }
  // What one side does wrong by itself accounts for what the two fail at.
  std::vector<Violation> causes = verdict.SetAside([](auto&) { return true; });
  for (Violation& joint :
       library::JudgePair(executor.profile(), pair, verdict)) {
    if (causes.empty()) {
      verdict.AddIndependent(std::move(joint));
    } else {
      causes[0].aliases.push_back(
          {Alias::Kind::kConsequence, joint.Signature()});
    }
  }
  for (Violation& cause : causes) verdict.AddIndependent(std::move(cause));
  CountViolationsAsExercise(verdict);
  for (Side& side : pair.sides) sides.push_back(std::move(side));
  return sides;
}

}  // namespace wsfuzz
