// One input's whole examination: by the monitors, and against the model.

#ifndef WSFUZZ_FUZZ_HARNESS_EXAMINE_H_
#define WSFUZZ_FUZZ_HARNESS_EXAMINE_H_

#include <string>
#include <vector>

#include "fuzz/harness/configuration.h"
#include "fuzz/harness/protocol_coverage.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

struct Outcome {
  std::vector<Side> sides;  // Each connection, or a pair's server and client.
  // Of several connections, the one that shows the first finding.
  size_t accused = 0;
  Verdict verdict;
  // Where the implementation differs from the model, side by side. Empty if
  // nowhere.
  std::string comparison;
};

// `scenario` must be aimed at a target that the implementation serves. Only a
// fuzzer gives `hit_feature`. It plays a heavy script in no other cuts, and not
// on the model.
Outcome Examine(const Configuration& config, const Scenario& scenario,
                FeatureSink hit_feature = nullptr);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_EXAMINE_H_
