#include "fuzz/harness/examine.h"

#include "fuzz/base/strings.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/trace/difference.h"

namespace wsfuzz {
namespace {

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
  const std::vector<Trace> expected =
      PlayUnjudged(*config.model, scenario, outcome.sides[0].script);
  for (size_t i = 0; i < expected.size(); ++i) {
    const Trace& trace = outcome.sides[i].trace;
    std::optional<Difference> difference = FirstDifference(trace, expected[i]);
    // The model's connection delivers whole messages and streams nothing.
    if (!difference && examiner == Examiner::kDecoder) {
      difference = StreamedDifference(trace, expected[i]);
    }
    if (!difference) continue;
    outcome.comparison =
        SideBySide(*difference, trace, config.impl->profile().name, expected[i],
                   config.model->profile().name);
    if (examiner != Examiner::kPair || outcome.verdict.clean()) {
      outcome.verdict.Add({Id::kDiff, difference->at, difference->field,
                           Describe(expected[i], difference->at),
                           Describe(trace, difference->at)});
    }
    return;
  }
}

}  // namespace

Outcome Examine(const Configuration& config, const Scenario& scenario,
                FeatureSink hit_feature) {
  Outcome outcome;
  const bool is_exact = config.impl->profile().is_exact;
  if (!is_exact && RowOf(scenario.settings.target).has_connection()) {
    outcome.sides = PlayAndJudgeLibrary(*config.impl, scenario, outcome.verdict,
                                        hit_feature);
    // Only for its coverage, which guides where a library has none.
    if (config.model && hit_feature) {
      PlayUnjudged(*config.model, scenario, outcome.sides[0].script);
    }
    return outcome;
  }
  outcome.sides =
      PlayAndJudge(*config.impl, scenario, outcome.verdict, hit_feature);
  if (config.impl == config.model) {
    if (!outcome.verdict.clean()) {
      outcome.verdict = AsDisagreement(outcome.verdict);
    }
    return outcome;
  }
  if (!config.model) return outcome;
  if (is_exact) CompareWithModel(config, scenario, outcome);
  // If the verdict is clean, the model's trace was equal and needs no judging.
  if (!outcome.verdict.clean()) {
    Verdict of_model;
    PlayAndJudge(*config.model, scenario, of_model);
    if (!of_model.clean()) outcome.verdict = AsDisagreement(of_model);
  }
  return outcome;
}

}  // namespace wsfuzz
