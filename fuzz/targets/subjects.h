// What each target plays, and which monitors judge it.

#ifndef WSFUZZ_FUZZ_TARGETS_SUBJECTS_H_
#define WSFUZZ_FUZZ_TARGETS_SUBJECTS_H_

#include <vector>

#include "fuzz/endpoints/pair.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/scenario.h"
#include "fuzz/targets/protocol_coverage.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// Plays an aimed scenario and judges it. Gives one side, or a pair's two.
std::vector<Side> PlayAndJudge(const wsfuzz_endpoint& endpoint,
                               const Scenario& scenario, Verdict& verdict,
                               FeatureSink hit_feature = nullptr);

// Only plays it. `script` is its expansion, which a pair does not use.
std::vector<Trace> PlayUnjudged(const wsfuzz_endpoint& endpoint,
                                const Scenario& scenario, const Script& script);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_SUBJECTS_H_
