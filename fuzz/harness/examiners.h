// What each target plays, and which monitors judge it.

#ifndef WSFUZZ_FUZZ_HARNESS_EXAMINERS_H_
#define WSFUZZ_FUZZ_HARNESS_EXAMINERS_H_

#include <vector>

#include "fuzz/executors/executor.h"
#include "fuzz/harness/protocol_coverage.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// Plays an aimed scenario and judges it. Gives one side, or a pair's two.
std::vector<Side> PlayAndJudge(const Executor& executor,
                               const Scenario& scenario, Verdict& verdict,
                               FeatureSink hit_feature = nullptr);

// The same for a connection or a pair that is not exact. The sides' scripts
// hold just what the library was given.
std::vector<Side> PlayAndJudgeLibrary(const Executor& executor,
                                      const Scenario& scenario,
                                      Verdict& verdict,
                                      FeatureSink hit_feature);

// Only plays it. `script` is its expansion, which a pair does not use.
std::vector<Trace> PlayUnjudged(const Executor& executor,
                                const Scenario& scenario, const Script& script);

// For a scenario with a handshake, on any endpoint (handshake/examiner.cc).
Side PlayAndJudgeHandshake(const Executor& executor, const Scenario& scenario,
                           Verdict& verdict, FeatureSink hit_feature);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_EXAMINERS_H_
