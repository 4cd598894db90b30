// One input's whole examination: by the monitors, and against the model.

#ifndef WSFUZZ_FUZZ_TARGETS_EXAMINE_H_
#define WSFUZZ_FUZZ_TARGETS_EXAMINE_H_

#include <string>
#include <vector>

#include "fuzz/endpoints/pair.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/scenario.h"
#include "fuzz/targets/lineup.h"
#include "fuzz/targets/protocol_coverage.h"

namespace wsfuzz {

struct Outcome {
  std::vector<Side> sides;  // One, or a pair's server and client.
  Verdict verdict;
  // Where the subject parts from the model, side by side. Empty if nowhere.
  std::string comparison;
};

// `scenario` must be aimed at a target that the subject serves.
Outcome Examine(const Lineup& lineup, const Scenario& scenario,
                FeatureSink hit_feature = nullptr);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_EXAMINE_H_
