// Keeps the coverage of the code that is linked in from libFuzzer, for a while.

#ifndef WSFUZZ_FUZZ_HARNESS_HIDDEN_COVERAGE_H_
#define WSFUZZ_FUZZ_HARNESS_HIDDEN_COVERAGE_H_

#include <algorithm>
#include <cstdint>

#include "fuzz/base/bytes.h"

// The linker defines these if the program has libFuzzer's counters.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C"
    [[gnu::weak, gnu::visibility("hidden")]] uint8_t __start___sancov_cntrs[];
extern "C"
    [[gnu::weak, gnu::visibility("hidden")]] uint8_t __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier)

namespace wsfuzz {

// At its end the counters are as they were at its start. It does not nest.
class HiddenCoverage {
 public:
  HiddenCoverage() {
    before_.assign(__start___sancov_cntrs, __stop___sancov_cntrs);
  }
  HiddenCoverage(const HiddenCoverage&) = delete;
  HiddenCoverage& operator=(const HiddenCoverage&) = delete;
  ~HiddenCoverage() {
    std::copy(before_.begin(), before_.end(), __start___sancov_cntrs);
  }

 private:
  static inline Bytes before_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_HIDDEN_COVERAGE_H_
