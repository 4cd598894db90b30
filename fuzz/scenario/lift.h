#ifndef WSFUZZ_FUZZ_SCENARIO_LIFT_H_
#define WSFUZZ_FUZZ_SCENARIO_LIFT_H_

#include "fuzz/scenario/script.h"

namespace wsfuzz {

// The same bytes, reads and calls, spelled as frames wherever the target plays
// frames, with repetition in the data folded into runs.
Scenario Lift(const Scenario& scenario);
// The same for a script. One side of a pair becomes a server or a client.
Scenario Lift(Script script);

// `bytes`, with stretches that repeat a short pattern folded into runs.
Data Fold(ByteView bytes);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_LIFT_H_
