// The waivers that excused nothing: each is mistyped, or no longer needed.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_UNMATCHED_WAIVERS_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_UNMATCHED_WAIVERS_H_

#include <string>
#include <vector>

#include "fuzz/ipc/tally.h"
#include "fuzz/monitors/waivers.h"
#include "tools/command/implementation/crash_signature.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

// A list of each one's `waiver` and `place`. Fuzzers do not stop at what is
// waived, so only their `tally` tells of it.
Json UnmatchedWaivers(const Waivers& waivers,
                      const std::vector<CrashSignature>& shown,
                      const Tally& tally = {});

// Empty for an empty list.
std::string UnmatchedAsText(const Json& unmatched);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_UNMATCHED_WAIVERS_H_
