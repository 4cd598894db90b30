#ifndef WSFUZZ_FUZZ_MINIMIZER_MINIMIZE_H_
#define WSFUZZ_FUZZ_MINIMIZER_MINIMIZE_H_

#include <functional>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// Whether a scenario still shows the finding, by its signature.
using Reproduces = std::function<bool(const Scenario&)>;

// Polled before each try. Once true, it must stay so.
using ShouldStop = std::function<bool()>;

// Shrinks a scenario that reproduces until no single step of the minimizer
// shrinks it further. The result reproduces, is spelled as frames, and depends
// only on the input and on the answers. Once `should_stop` says so, the result
// is the smallest so far, which may be spelled as the input was.
Scenario Minimize(const Scenario& scenario, const Reproduces& reproduces,
                  const ShouldStop& should_stop = nullptr);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MINIMIZER_MINIMIZE_H_
