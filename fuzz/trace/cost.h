#ifndef WSFUZZ_FUZZ_TRACE_COST_H_
#define WSFUZZ_FUZZ_TRACE_COST_H_

#include <cstdint>

namespace wsfuzz {

// What an implementation used in one run. These are counts and never times, so
// a run gives the same ones again.
struct Cost {
  uint64_t heap = 0;   // The most bytes that it held at once.
  uint64_t stack = 0;  // Its greatest depth, in bytes.
  uint64_t comparisons = 0;
  uint64_t bytes_moved = 0;  // Or filled, compared or searched, by libc.

  // Moving a word counts as one step, like a comparison.
  uint64_t work() const { return comparisons + bytes_moved / 8; }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TRACE_COST_H_
