// What a program costs, together with all that it starts.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_COST_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_COST_H_

#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

struct Cost {
  double seconds = 0;
  double processor_seconds = 0;
  uint64_t own_bytes = 0;  // Peak resident memory, sampled.
  uint64_t all_bytes = 0;
  int status = 0;
};

// Runs it with its output in `log`. Once it has used `most_processor_seconds`
// it gets SIGINT, as from a user's Ctrl-C. No other child of ours may be alive.
absl::StatusOr<Cost> MeasureCost(Launch launch, const Path& log,
                                 double most_processor_seconds = 1e9);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_COST_H_
