#ifndef WSFUZZ_FUZZ_HARNESS_TIMELINE_H_
#define WSFUZZ_FUZZ_HARNESS_TIMELINE_H_

#include <optional>
#include <string>

#include "fuzz/trace/trace.h"

namespace wsfuzz {

// One side's run in order of time: each received frame with its header decoded
// and any offending byte marked, the calls, and all that the endpoint did.
// `focus` is the moment of a violation, and is marked. The middle of a long run
// is left out, but not the lines around that.
std::string Timeline(const Side& side, std::optional<Moment> focus);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TIMELINE_H_
