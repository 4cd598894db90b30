// The waivers that excused nothing: each is mistyped, or no longer needed.

#ifndef WSFUZZ_TOOLS_COMMAND_SUBJECT_UNMATCHED_WAIVERS_H_
#define WSFUZZ_TOOLS_COMMAND_SUBJECT_UNMATCHED_WAIVERS_H_

#include <string>
#include <vector>

#include "fuzz/targets/tally.h"
#include "fuzz/waivers/waivers.h"
#include "tools/command/subject/symptom.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

class UnmatchedWaivers {
 public:
  // Fuzzers do not stop at what is waived, so only their `tally` tells of it.
  UnmatchedWaivers(const Waivers& waivers, const std::vector<Symptom>& shown,
                   const Tally& tally = {});

  // Empty if there is none.
  std::string AsText() const;
  Json AsJson() const;

 private:
  std::vector<Waiver> waivers_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUBJECT_UNMATCHED_WAIVERS_H_
