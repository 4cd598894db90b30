#include "fuzz/harness/examine.h"

#include "fuzz/base/random.h"
#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/meter.h"
#include "fuzz/harness/cost_probe.h"
#include "fuzz/harness/deflate/comparison.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/hidden_coverage.h"
#include "fuzz/harness/surroundings.h"
#include "fuzz/monitors/resources.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/trace/difference.h"
#include "fuzz/trace/opening.h"

namespace wsfuzz {
namespace {

// The model has no path that only a larger input takes, and it is slow.
constexpr uint64_t kLargestGuidedByModel = 8 << 10;

// An engine pays for each counter that a run hits and each comparison that it
// hears of. An exact endpoint has nearly all the model's branches, so the
// model's counters and the core's comparisons are shown for one input in four.
bool GuidesFully(const Scenario& scenario) {
  return Random(ExpandedSize(scenario) << 8 ^ scenario.steps.size()).OneIn(4);
}

// The model is proved to have the properties. So a violation in its trace is a
// bug in the monitors, and must not be blamed on the code under test.
Verdict AsDisagreement(const Verdict& of_model) {
  Verdict verdict;
  for (Violation violation : of_model.violations()) {
    violation.clause =
        Cat("monitor and theorem disagree (", violation.clause, ")");
    violation.observed = Cat("from the model, ", violation.observed);
    verdict.Add(std::move(violation));
  }
  return verdict;
}

std::optional<Difference> StreamedDifference(const Trace& trace,
                                             const Trace& of_model) {
  if (Equal(trace.streamed(), of_model.streamed())) return std::nullopt;
  return Difference{trace.records().size(),
                    std::max(trace.last_streamed(), of_model.last_streamed()),
                    "payload"};
}

void CompareWithModel(const Configuration& config, const Scenario& scenario,
                      Outcome& outcome) {
  const Examiner examiner = RowOf(scenario.settings.target).examiner;
  std::vector<Trace> expected =
      PlayUnjudged(*config.model, scenario, outcome.sides[0].script);
  for (size_t i = 0; i < expected.size(); ++i) {
    const Trace& whole = outcome.sides[i].trace;
    const bool is_in_opening =
        whole.opening &&
        FirstDifference(whole.opening->trace, expected[i].opening->trace);
    const bool is_compressed = !is_in_opening && whole.compression;
    const Trace inflated =
        is_compressed ? deflate::WithSentInflated(whole) : Trace();
    if (is_compressed) expected[i] = deflate::WithSentInflated(expected[i]);
    const Trace& trace = is_in_opening   ? whole.opening->trace
                         : is_compressed ? inflated
                                         : whole;
    const Trace& right =
        is_in_opening ? expected[i].opening->trace : expected[i];
    std::optional<Difference> difference = FirstDifference(trace, right);
    // The model's connection delivers whole messages and streams nothing.
    if (!difference && examiner == Examiner::kDecoder) {
      difference = StreamedDifference(trace, right);
    }
    if (!difference) continue;
    outcome.comparison =
        SideBySide(*difference, trace, config.impl->profile().name, right,
                   config.model->profile().name);
    if ((examiner != Examiner::kPair && !whole.opening) ||
        outcome.verdict.clean()) {
      outcome.verdict.Add({Id::kDiff, difference->at, difference->field,
                           Describe(right, difference->at),
                           Describe(trace, difference->at)});
    }
    return;
  }
}

Outcome ExamineBehaviour(const Configuration& config, const Scenario& scenario,
                         FeatureSink hit_feature) {
  Outcome outcome;
  const bool is_exact = config.impl->profile().is_exact;
  if (!is_exact && RowOf(scenario.settings.target).has_connection()) {
    outcome.sides = PlayAndJudgeLibrary(*config.impl, scenario, outcome.verdict,
                                        hit_feature);
    // Only for its coverage, which guides where a library has none.
    if (config.model && hit_feature &&
        ExpandedSize(scenario) <= kLargestGuidedByModel) {
      PlayUnjudged(*config.model, scenario, outcome.sides[0].script);
    }
    return outcome;
  }
  const bool guides_less = hit_feature && !GuidesFully(scenario);
  // AFL++ picks the inputs whose comparisons it wants to see.
  std::optional<Meter::Hush> hush;
  if (guides_less && !WSFUZZ_ENGINE_AFL) hush.emplace();
  outcome.sides =
      PlayAndJudge(*config.impl, scenario, outcome.verdict, hit_feature);
  if (config.impl == config.model) {
    if (!outcome.verdict.clean()) {
      outcome.verdict = AsDisagreement(outcome.verdict);
    }
    return outcome;
  }
  if (!config.model) return outcome;
  if (hit_feature && IsHeavy(outcome.sides[0].script)) return outcome;
  std::optional<HiddenCoverage> hidden;
  if (guides_less) hidden.emplace();
  if (is_exact) CompareWithModel(config, scenario, outcome);
  // If the verdict is clean, the model's trace was equal and needs no judging.
  if (!outcome.verdict.clean()) {
    Verdict of_model;
    PlayAndJudge(*config.model, scenario, of_model);
    if (!of_model.clean()) outcome.verdict = AsDisagreement(of_model);
  }
  return outcome;
}

Outcome Unplayed(const Scenario& scenario) {
  Script script{.settings = scenario.settings};
  for (size_t i = 0; i < scenario.steps.size(); ++i) {
    script.unplayed.push_back({i, "its work would take too long (R-03)"});
  }
  return {.sides = {{script}}};
}

}  // namespace

Outcome Examine(const Configuration& config, const Scenario& scenario,
                FeatureSink hit_feature) {
  if (PlaysSurroundings(*config.impl, scenario)) {
    return ExamineSurrounded(config, scenario, hit_feature);
  }
  const Profile& profile = config.impl->profile();
  if (scenario.settings.handshake && !profile.Has(Capability::kHandshake)) {
    Scenario open = scenario.settings.handshake->deflate
                        ? WithoutCompression(scenario, kEngineFormBound)
                        : scenario;
    open.settings.handshake.reset();
    Outcome outcome = Examine(config, open, hit_feature);
    outcome.sides[0].script.unplayed.push_back(
        {kWholeHandshake, profile.Lack({Capability::kHandshake})});
    return outcome;
  }
  if (scenario.settings.compresses() && !profile.Has(Capability::kDeflate)) {
    Scenario plain = WithoutCompression(scenario, kEngineFormBound);
    plain.settings.handshake = scenario.settings.handshake;
    plain.settings.handshake->deflate.reset();
    Outcome outcome = Examine(config, plain, hit_feature);
    outcome.sides[0].script.unplayed.push_back(
        {kCompression, profile.Lack({Capability::kDeflate})});
    return outcome;
  }
  const TargetRow& row = RowOf(scenario.settings.target);
  if (!row.has_connection() || scenario.settings.handshake ||
      !profile.Has(Capability::kInProcess)) {
    return ExamineBehaviour(config, scenario, hit_feature);
  }
  // The model is no library: it keeps whatever makes its proofs simple.
  const bool is_probed =
      row.examiner == Examiner::kConnection && config.impl != config.model;
  const bool is_fuzzing = hit_feature != nullptr;
  // A heavy script is probed first, in case it would hang.
  std::optional<CostReport> costs;
  if (is_probed && ExpandedSize(scenario) > kLargestGuidedByModel) {
    const Script script = FitToLibrary(profile, Expand(scenario));
    if (IsHeavy(script)) costs = ProbeCosts(config, script, is_fuzzing);
  }
  Outcome outcome = costs && costs->is_prohibitive
                        ? Unplayed(scenario)
                        : ExamineBehaviour(config, scenario, hit_feature);
  Verdict& verdict = outcome.verdict;
  for (const Side& side : outcome.sides) JudgeSentData(profile, side, verdict);
  if (!is_probed || HasGraveViolation(verdict)) return outcome;
  if (!costs) costs = ProbeCosts(config, outcome.sides[0].script, is_fuzzing);
  for (const Id id : costs->exercised) verdict.CountExercised(id);
  for (Violation& violation : costs->violations) {
    AddResourceViolation(profile, std::move(violation), verdict);
  }
  return outcome;
}

}  // namespace wsfuzz
