// plays a script with more and more repeats of each of its long
// parts, and judges how the costs grow.

#ifndef WSFUZZ_FUZZ_HARNESS_COST_PROBE_H_
#define WSFUZZ_FUZZ_HARNESS_COST_PROBE_H_

#include <vector>

#include "fuzz/harness/configuration.h"
#include "fuzz/monitors/verdict.h"

namespace wsfuzz {

struct CostReport {
  std::vector<Violation> violations;
  std::vector<Id> exercised;
  // Its work grows so fast that the script itself would pass for a hang.
  bool is_prohibitive = false;
};

// It goes past the script's own size only to settle a suspicion, and with
// `skips_known` not for a signature that is known already.
CostReport ProbeCosts(const Configuration& config, const Script& script,
                      bool skips_known);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_COST_PROBE_H_
