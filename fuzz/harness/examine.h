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
  std::vector<Side> sides;  // One, or a pair's server and client.
  Verdict verdict;
  // Where the implementation differs from the model, side by side. Empty if
  // nowhere.
  std::string comparison;
};

// `scenario` must be aimed at a target that the implementation serves.
Outcome Examine(const Configuration& config, const Scenario& scenario,
                FeatureSink hit_feature = nullptr);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_EXAMINE_H_
