#ifndef WSFUZZ_FUZZ_EXECUTORS_HEAP_PROBE_H_
#define WSFUZZ_FUZZ_EXECUTORS_HEAP_PROBE_H_

#include <cstdint>

namespace wsfuzz {

// Grows with each allocation that this thread makes from the process's real
// allocator, whether through malloc, new or any of their kin.
uint64_t AllocationCount();

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_HEAP_PROBE_H_
