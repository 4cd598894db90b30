// Sizes that the code under test compares with or allocates, for the mutator to
// aim at. Faults hide at the edges of a library's own buffers and thresholds.

#ifndef WSFUZZ_FUZZ_HARNESS_LEARNT_SIZES_H_
#define WSFUZZ_FUZZ_HARNESS_LEARNT_SIZES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "fuzz/executors/meter.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

class LearntSizes {
 public:
  // Starts a meter for some scenarios. Their sizes go to Learn().
  void MaybeWatch(const Scenario& scenario, std::optional<Meter>& meter);
  void Learn(std::span<const uint64_t> seen);

  std::span<const uint64_t> sizes() const { return sizes_; }

 private:
  size_t candidates_ = 0;  // Scenarios that could have been watched.
  std::map<uint64_t, int> sightings_;
  std::vector<uint64_t> sizes_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_LEARNT_SIZES_H_
