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

class UnmatchedWaivers {
 public:
  UnmatchedWaivers() = default;
  // Fuzzers do not stop at what is waived, so only their `tally` tells of it.
  explicit UnmatchedWaivers(const Waivers& waivers, const Tally& tally = {});

  // Takes out those that match it.
  void Notice(const CrashSignature& shown);

  // A list of each one's `waiver` and `place`.
  Json AsJson() const;
  // Empty if there is none.
  std::string AsText() const;

 private:
  std::vector<Waiver> waivers_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_UNMATCHED_WAIVERS_H_
