// Examines a scenario with several connections, back-pressure or calls from
// callbacks. A fault that needs one of these is named after it.

#ifndef WSFUZZ_FUZZ_HARNESS_SURROUNDINGS_H_
#define WSFUZZ_FUZZ_HARNESS_SURROUNDINGS_H_

#include <optional>

#include "fuzz/harness/examine.h"
#include "fuzz/monitors/library/finding.h"

namespace wsfuzz {

// A running program is played without them, as one plain connection.
bool PlaysSurroundings(const Executor& executor, const Scenario& scenario);

Outcome ExamineSurrounded(const Configuration& config, const Scenario& scenario,
                          FeatureSink hit_feature);

// Each play of a script is a new connection, and a pair has two at once. So
// even a plain scenario can show what one takes from another. This gives the
// finding for that, if `symptom` goes away when `script` is played again alone,
// or if a script that was `once_clean` is so no longer.
std::optional<library::Finding> BlameOtherConnection(
    const Executor& executor, const Script& script, library::Finding symptom,
    const Script* once_clean = nullptr);

// The faults that the same input shows in a plain run, of which there are none
// if the diagnosis clears the library. Unset if that run shows no symptom.
std::optional<std::vector<library::Finding>> PlainCauses(
    const Executor& executor, const Script& script);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_SURROUNDINGS_H_
