#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_RUNS_TO_MAKE_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_RUNS_TO_MAKE_H_

#include <cstdint>
#include <cstdlib>

namespace wsfuzz {

// WSFUZZ_TEST_RUNS makes a random test as long as one likes.
inline uint64_t RunsToMake(uint64_t by_default) {
  const char* runs = std::getenv("WSFUZZ_TEST_RUNS");
  return runs ? std::strtoull(runs, nullptr, 10) : by_default;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_RUNS_TO_MAKE_H_
