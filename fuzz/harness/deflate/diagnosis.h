// Finds the cause of what went wrong on a connection that has, or was offered,
// compression.

#ifndef WSFUZZ_FUZZ_HARNESS_DEFLATE_DIAGNOSIS_H_
#define WSFUZZ_FUZZ_HARNESS_DEFLATE_DIAGNOSIS_H_

#include <vector>

#include "fuzz/harness/handshake/trial.h"

namespace wsfuzz::deflate {

// What the judge finds in the frames of a trial, for any endpoint.
std::vector<library::Finding> SymptomsOf(const Executor& executor,
                                         const handshake::Trial& trial,
                                         Verdict& evidence);

// A fault that shows without compression too keeps its usual name.
std::vector<library::Finding> Diagnose(const Executor& executor,
                                       const handshake::Trial& trial,
                                       library::Finding symptom);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_HARNESS_DEFLATE_DIAGNOSIS_H_
