// Fresh steps and scenarios.

#ifndef WSFUZZ_FUZZ_MUTATOR_GENERATE_H_
#define WSFUZZ_FUZZ_MUTATOR_GENERATE_H_

#include <vector>

#include "fuzz/base/random.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// These are valid: a message in one or more fragments, a Ping or a Pong, and a
// Close.
std::vector<WireFrame> GenerateMessage(Random& random);
WireFrame GeneratePingOrPong(Random& random);
WireFrame GenerateClose(Random& random);

// The call that sends `frame`, as nearly as a call can.
Send AsSend(const WireFrame& frame, Role side);

// A scenario for `target`, within the engine form's bound, that is well-formed
// or nearly so.
Scenario GenerateScenario(Target target, Random& random);
// The same with other connections, back-pressure or calls from callbacks, if
// the target plays those.
Scenario GenerateSurrounded(Target target, Random& random);

// A short one with an opening handshake, if its target plays that.
Scenario GenerateWithHandshake(Target target, Random& random);

// The same with compression turned on.
Scenario GenerateCompressed(Target target, Random& random);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_GENERATE_H_
