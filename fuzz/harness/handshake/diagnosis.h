// From what an endpoint did in a handshake to the cause of it, by playing ever
// plainer variants of that handshake.

#ifndef WSFUZZ_FUZZ_HARNESS_HANDSHAKE_DIAGNOSIS_H_
#define WSFUZZ_FUZZ_HARNESS_HANDSHAKE_DIAGNOSIS_H_

#include "fuzz/harness/handshake/trial.h"

namespace wsfuzz::handshake {

// `symptom` is a finding of `trial`. The result has the plainest variant that
// shows it, and the name of what that variant still needs.
library::Finding Diagnose(const Executor& executor, const Trial& trial,
                          const library::Finding& symptom);

}  // namespace wsfuzz::handshake

#endif  // WSFUZZ_FUZZ_HARNESS_HANDSHAKE_DIAGNOSIS_H_
