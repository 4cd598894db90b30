// Keeps the harness's own allocations from ASan, whose allocator would take a
// fifth of a fuzzer's time. The code under test still gets each block from it.

#ifndef WSFUZZ_FUZZ_EXECUTORS_HARNESS_HEAP_H_
#define WSFUZZ_FUZZ_EXECUTORS_HARNESS_HEAP_H_

#include <cstddef>

namespace wsfuzz {

// From now on this thread uses its blocks again. Only one thread may ask. It
// has no effect where the harness itself is sanitized.
void ReuseHarnessBlocks();

// How much of the heap the blocks take that wait to be used again.
size_t IdleHarnessBytes();

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_HARNESS_HEAP_H_
