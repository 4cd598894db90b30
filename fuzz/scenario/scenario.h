// A scenario as it is written and mutated. Both forms spell exactly this.

#ifndef WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_
#define WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_

#include <cstdint>
#include <vector>

#include "fuzz/scenario/steps.h"

namespace wsfuzz {

struct Scenario {
  Settings settings;
  std::vector<Step> steps;

  bool operator==(const Scenario&) const = default;
};

// The step's data, or null if its kind has none.
const Data* DataOf(const Step& step);
Data* DataOf(Step& step);

// How many bytes a step puts on the wire to `receiver`.
uint64_t WireSize(const Step& step, Role receiver);

// What counts against the limits on expansion: all data, and the longest
// header for each frame. UINT64_MAX if it is more.
uint64_t ExpandedSize(const Step& step);
uint64_t ExpandedSize(const Scenario& scenario);

// Shortens data and drops frames until the expanded size is within `bound`.
void Truncate(Scenario& scenario, uint64_t bound);

inline bool Plays(Target target, const Step& step) {
  return RowOf(target).steps.Has(KindOf(step));
}

// Makes `scenario` one for `target`: sets the role that the target fixes, and
// drops the steps that it does not play. With a handshake, those include the
// surroundings.
void Aim(Scenario& scenario, Target target);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_
