// Counts the heap allocations of the whole process, in C and in C++.

#ifndef WSFUZZ_CORE_BENCHMARKS_ALLOCATIONS_H_
#define WSFUZZ_CORE_BENCHMARKS_ALLOCATIONS_H_

#include <cstdint>

namespace wsfuzz::bench {

uint64_t AllocationCount();

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_ALLOCATIONS_H_
