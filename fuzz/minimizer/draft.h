// A scenario in the shape that suits shrinking. In a scenario, a read's size
// counts from the read before, so dropping a frame moves every later cut. In a
// draft, a Read's size is its place within the latest frame or bytes, and a cut
// stays where it is in its frame, whatever happens to the others.

#ifndef WSFUZZ_FUZZ_MINIMIZER_DRAFT_H_
#define WSFUZZ_FUZZ_MINIMIZER_DRAFT_H_

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The byte that payloads are simplified to.
inline constexpr uint8_t kPlainByte = 'a';

struct Draft {
  // The same bytes, reads and calls, as frames wherever they can be.
  static Draft Of(const Scenario& scenario);
  Scenario ToScenario() const;

  // Every accepted step lowers this, so shrinking ends.
  using Weight =
      std::tuple<size_t, uint64_t, size_t, size_t, uint64_t, uint64_t>;
  Weight Weigh() const;

  // Replaces part of a step's data, and keeps the cuts after it in place.
  void Splice(size_t index, uint64_t start, uint64_t size, const Data& with);

  Settings settings;
  std::vector<Step> steps;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MINIMIZER_DRAFT_H_
