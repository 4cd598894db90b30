// A scenario of several connections, taken apart and put together again.

#ifndef WSFUZZ_FUZZ_SCENARIO_STRANDS_H_
#define WSFUZZ_FUZZ_SCENARIO_STRANDS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The steps of one connection, from its opening to its end. They include each
// Switch and Reopen at which play leaves it.
struct Strand {
  uint8_t connection = 0;
  std::vector<Step> steps;
  std::vector<size_t> places;  // Of those steps in the scenario.
};

struct Braid {
  explicit Braid(const std::vector<Step>& steps);

  // The steps of all strands in the order of play. A strand's other steps may
  // have been changed, if its Switches and Reopens have not.
  std::vector<Step> Join() &&;

  std::vector<Strand> strands;  // In the order of their opening.
  // The strand that play starts in, and the one after each Switch or Reopen.
  std::vector<size_t> order;
};

// For a Step or an Action.
template <typename Variant>
bool LeavesStrand(const Variant& step) {
  return std::holds_alternative<Switch>(step) ||
         std::holds_alternative<Reopen>(step);
}

// Whether there is more to it than one connection on a transport that takes
// everything, with calls only between reads.
bool HasSurroundings(const Scenario& scenario);

// Applies `change`, a function from steps to steps, to each connection's own.
template <typename Change>
std::vector<Step> ChangeEachStrand(const std::vector<Step>& steps,
                                   Change change) {
  if (std::none_of(steps.begin(), steps.end(), LeavesStrand<Step>)) {
    return change(steps);
  }
  Braid braid(steps);
  for (Strand& strand : braid.strands) strand.steps = change(strand.steps);
  return std::move(braid).Join();
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_STRANDS_H_
