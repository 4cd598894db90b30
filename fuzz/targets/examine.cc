#include "fuzz/targets/examine.h"

#include "fuzz/endpoints/trace_difference.h"
#include "fuzz/scenario/strings.h"
#include "fuzz/targets/library.h"
#include "fuzz/targets/subjects.h"

namespace wsfuzz {
namespace {

// The model is proved to have the properties. So an objection to its trace is
// a fault of the suite, and must not pass for one of the code under test.
Verdict AsDisagreement(const Verdict& of_model) {
  Verdict verdict;
  for (Objection objection : of_model.objections()) {
    objection.clause =
        Cat("monitor and theorem disagree (", objection.clause, ")");
    objection.observed = Cat("from the model, ", objection.observed);
    verdict.Add(std::move(objection));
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

void CompareWithModel(const Lineup& lineup, const Scenario& scenario,
                      Outcome& outcome) {
  const Target target = scenario.settings.target;
  const std::vector<Trace> expected =
      PlayUnjudged(*lineup.model, scenario, outcome.sides[0].script);
  for (size_t i = 0; i < expected.size(); ++i) {
    const Trace& trace = outcome.sides[i].trace;
    std::optional<Difference> difference = FirstDifference(trace, expected[i]);
    // The model's connection delivers whole messages and streams nothing.
    if (!difference && target == Target::kDecoder) {
      difference = StreamedDifference(trace, expected[i]);
    }
    if (!difference) continue;
    outcome.comparison = SideBySide(*difference, trace, lineup.subject->name,
                                    expected[i], lineup.model->name);
    if (target != Target::kPair || outcome.verdict.clean()) {
      outcome.verdict.Add({Id::kDiff, difference->at, difference->field,
                           Describe(expected[i], difference->at),
                           Describe(trace, difference->at)});
    }
    return;
  }
}

}  // namespace

Outcome Examine(const Lineup& lineup, const Scenario& scenario,
                FeatureSink hit_feature) {
  Outcome outcome;
  const bool is_exact = Has(*lineup.subject, WSFUZZ_TRAIT_EXACT);
  if (!is_exact && scenario.settings.target <= Target::kPair) {
    outcome.sides = PlayAndJudgeLibrary(*lineup.subject, scenario,
                                        outcome.verdict, hit_feature);
    // Only for its coverage, which guides where a library has none.
    if (lineup.model && hit_feature) {
      PlayUnjudged(*lineup.model, scenario, outcome.sides[0].script);
    }
    return outcome;
  }
  outcome.sides =
      PlayAndJudge(*lineup.subject, scenario, outcome.verdict, hit_feature);
  if (lineup.subject == lineup.model) {
    if (!outcome.verdict.clean()) {
      outcome.verdict = AsDisagreement(outcome.verdict);
    }
    return outcome;
  }
  if (!lineup.model) return outcome;
  if (is_exact) {
    CompareWithModel(lineup, scenario, outcome);
  }
  // A clean verdict on an equal trace has judged the model's already.
  if (!outcome.verdict.clean()) {
    Verdict of_model;
    PlayAndJudge(*lineup.model, scenario, of_model);
    if (!of_model.clean()) outcome.verdict = AsDisagreement(of_model);
  }
  return outcome;
}

}  // namespace wsfuzz
