// The judge of an endpoint that is not exact. It finds nothing at a level just
// when the trace is `Allowed` at that level (Spec/Library/Allowed.lean).

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_

#include <span>
#include <vector>

#include "fuzz/monitors/library/finding.h"

namespace wsfuzz::library {

// One connection's run, with its stream cut into `reads`. Each turn gives at
// most one finding, and they end with the first divergence. The verdict gets
// only the counts of what was exercised.
std::vector<Finding> JudgeConnection(const Profile& profile,
                                     const Script& script,
                                     std::span<const Reads> reads,
                                     const Trace& trace, Verdict& verdict);

// S-06 and F-11, which only the two sides together can show.
std::vector<Violation> JudgePair(const Profile& profile, const Pair& pair,
                                 Verdict& verdict);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
