#ifndef WSFUZZ_FUZZ_SCENARIO_LIFT_H_
#define WSFUZZ_FUZZ_SCENARIO_LIFT_H_

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The same bytes, reads and calls, spelled as frames wherever the target plays
// frames, with repetition in the data folded into runs.
Scenario Lift(const Scenario& scenario);

// `bytes`, with stretches that repeat a short pattern folded into runs.
Data Fold(ByteView bytes);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_LIFT_H_
