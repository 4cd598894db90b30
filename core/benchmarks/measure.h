// Checks and times every contender on some workloads.

#ifndef WSFUZZ_CORE_BENCHMARKS_MEASURE_H_
#define WSFUZZ_CORE_BENCHMARKS_MEASURE_H_

#include <string>
#include <vector>

#include "workload.h"
#include "wsfuzz/core/kernels.h"

namespace wsfuzz::bench {

struct Result {
  std::string workload;
  std::string impl;
  // Medians over the rounds, by CPU time. The bytes are those on the wire.
  double bytes_per_second = 0;
  double messages_per_second = 0;
  double allocations_per_message = 0;
};

// Takes about `seconds` of CPU time, and shows progress on standard error.
// Throws std::runtime_error if a contender delivers or sends the wrong thing.
std::vector<Result> Measure(const std::vector<Workload>& workloads,
                            core::Kernels kernels, double seconds);

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_MEASURE_H_
