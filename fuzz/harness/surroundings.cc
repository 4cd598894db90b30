#include "fuzz/harness/surroundings.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/harness/library/diagnosis.h"
#include "fuzz/monitors/library/reduction.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/strands.h"
#include "fuzz/trace/difference.h"

namespace wsfuzz {
namespace {

using library::kClause;

constexpr library::Clause kOfOtherConnection =
    kClause<Id::kC07, "depends on another connection">;
constexpr library::Clause kOfBackPressure =
    kClause<Id::kX06, "depends on back-pressure">;
constexpr library::Clause kOfCallback =
    kClause<Id::kX06, "depends on a call from a callback">;

// The finding keeps its level, which a signature has only one of.
void NameAfter(const library::Clause& cause, library::Finding& finding) {
  finding.aliases = {{Alias::Kind::kConsequence, finding.Signature()}};
  finding.id = cause.id;
  finding.clause = cause.text;
  if (finding.level == RequirementLevel::kStrict) {
    finding.clause += library::kStrictOnly;
  }
}

// Opens and destroys a connection, which takes over what the last one left.
void PlayIdleConnection(const Executor& executor, const Settings& settings) {
  executor.Play({settings}, {});
}

// Whether a new connection takes one short message as it should.
bool StartsClean(const Executor& executor, Target target) {
  const WireFrame message{.opcode = Opcode::kBinary,
                          .data = Data(AsBytes("a"))};
  Scenario probe{.steps = {message}};
  Aim(probe, target);
  return library::Trial(executor,
                        FitToLibrary(executor.profile(), Expand(probe)))
      .findings.empty();
}

Script WithoutSurroundings(Script script) {
  std::erase_if(script.calls,
                [](const Call& call) { return IsSurrounding(call.action); });
  for (Call& call : script.calls) call.is_from_callback = false;
  return script;
}

// Whether these steps of one connection show a fault with no other beside it.
bool FailsAlone(const Executor& executor, Scenario scenario) {
  std::erase_if(scenario.steps, LeavesStrand<Step>);
  PlayIdleConnection(executor,
                     FitToLibrary(executor.profile(), scenario.settings));
  Verdict uncounted;
  return !SymptomsOf(executor.profile(),
                     library::Reduce(executor.PlaySurrounded(scenario)[0]),
                     uncounted)
              .empty();
}

const library::Clause& SurroundingToBlame(const Executor& executor,
                                          Scenario own, const Side& side) {
  const std::vector<Call>& calls = side.script.calls;
  const bool has_callback =
      std::any_of(calls.begin(), calls.end(),
                  [](const Call& call) { return call.is_from_callback; });
  const bool has_blockage = !side.trace.blockages.empty();
  if ((!has_callback && !has_blockage) || !FailsAlone(executor, own)) {
    return kOfOtherConnection;
  }
  std::erase_if(own.steps, [](const Step& step) {
    return std::holds_alternative<Block>(step);
  });
  return has_callback && (!has_blockage || FailsAlone(executor, own))
             ? kOfCallback
             : kOfBackPressure;
}

// `started_clean` is what StartsClean() said before the play, if it was asked.
void JudgeLibrarySides(const Executor& executor, const Scenario& scenario,
                       bool started_clean, Outcome& outcome) {
  for (size_t i = 0; i < outcome.sides.size(); ++i) {
    const Side& side = outcome.sides[i];
    const library::PlainRun plain = library::Reduce(side);
    std::vector<library::Finding> symptoms =
        SymptomsOf(executor.profile(), plain, outcome.verdict);
    if (symptoms.empty()) continue;
    if (outcome.verdict.clean()) outcome.accused = i;
    std::optional<library::Findings> causes;
    // What a dead connection has left may spoil every replay too.
    if (started_clean && !StartsClean(executor, scenario.settings.target)) {
      NameAfter(kOfOtherConnection, symptoms[0]);
      causes = {symptoms[0]};
    }
    if (!causes) causes = PlainCauses(executor, side.script);
    if (!causes && plain.has_stretch) {
      causes = PlainCauses(executor, plain.side.script);
    }
    if (!causes) {
      const Scenario own{scenario.settings,
                         Braid(scenario.steps).strands[i].steps};
      NameAfter(SurroundingToBlame(executor, own, side), symptoms[0]);
      causes = {symptoms[0]};
    }
    for (library::Finding& cause : *causes) {
      outcome.verdict.CountExercised(cause.id);
      outcome.verdict.AddIndependent(std::move(cause));
    }
  }
}

// An exact endpoint has no freedom, so each connection is examined alone, and
// must do just the same among the others.
void JudgeExactSides(const Configuration& config, Outcome& outcome,
                     FeatureSink hit_feature) {
  for (size_t i = 0; i < outcome.sides.size() && outcome.verdict.clean(); ++i) {
    const auto& [script, trace] = outcome.sides[i];
    Outcome alone =
        Examine(config, Lift(WithoutSurroundings(script)), hit_feature);
    for (size_t id = 0; id < kPropertyCount; ++id) {
      outcome.verdict.CountExercised(
          static_cast<Id>(id),
          static_cast<size_t>(alone.verdict.exercised()[id]));
    }
    for (const Violation& violation : alone.verdict.violations()) {
      outcome.verdict.Add(violation);
    }
    if (!alone.verdict.clean()) {
      outcome.accused = i;
      outcome.comparison = std::move(alone.comparison);
      // The violation counts the calls of this run.
      alone.sides[0].script.unplayed = script.unplayed;
      outcome.sides[i] = std::move(alone.sides[0]);
    } else if (outcome.sides.size() > 1) {
      const Trace expected = config.impl->Play(script, script.reads);
      if (const auto difference = FirstDifference(trace, expected)) {
        outcome.accused = i;
        outcome.verdict.Add(
            {kOfOtherConnection.id, difference->at,
             Cat(kOfOtherConnection.text),
             Cat(Describe(expected, difference->at), ", as when alone"),
             Describe(trace, difference->at)});
      }
    }
  }
}

}  // namespace

std::optional<library::Findings> PlainCauses(const Executor& executor,
                                             const Script& script) {
  PlayIdleConnection(executor, script.settings);
  const library::Trial trial(
      executor, FitToLibrary(executor.profile(), WithoutSurroundings(script)));
  if (trial.findings.empty()) return std::nullopt;
  library::Findings causes;
  for (const library::Finding& symptom : trial.findings) {
    for (library::Finding& cause :
         library::Diagnosis(executor, trial.run->script, symptom).Run()) {
      if (!cause.variant) cause.variant = trial.run;
      causes.push_back(std::move(cause));
    }
  }
  return causes;
}

bool PlaysSurroundings(const Executor& executor, const Scenario& scenario) {
  return executor.profile().Has(Capability::kSeveralConnections) &&
         HasSurroundings(scenario);
}

Outcome ExamineSurrounded(const Configuration& config, const Scenario& scenario,
                          FeatureSink hit_feature) {
  const bool is_exact = config.impl->profile().is_exact;
  const std::vector<Step>& steps = scenario.steps;
  const bool started_clean =
      !is_exact &&
      std::find(steps.begin(), steps.end(), Step(Reopen{})) != steps.end() &&
      StartsClean(*config.impl, scenario.settings.target);
  Outcome outcome{config.impl->PlaySurrounded(scenario)};
  if (is_exact) {
    JudgeExactSides(config, outcome, hit_feature);
  } else {
    JudgeLibrarySides(*config.impl, scenario, started_clean, outcome);
  }
  return outcome;
}

std::optional<library::Finding> BlameOtherConnection(const Executor& executor,
                                                     const Script& script,
                                                     library::Finding symptom,
                                                     const Script* once_clean) {
  // A running program may differ between two plays by timing alone.
  if (!executor.profile().Has(Capability::kSeveralConnections)) {
    return std::nullopt;
  }
  PlayIdleConnection(executor, script.settings);
  const auto is_clean = [&](const Script& again) {
    return library::Trial(executor, again).findings.empty();
  };
  if (!is_clean(script) && (!once_clean || is_clean(*once_clean))) {
    return std::nullopt;
  }
  NameAfter(kOfOtherConnection, symptom);
  symptom.observed += ", though the same input passes on another connection";
  return symptom;
}

}  // namespace wsfuzz
