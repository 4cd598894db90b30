// Scenarios of an exact size, up to 16 MiB or some hundred thousand frames.
//
// They are made afresh and valid, since one that ends early would waste its
// cost. The larger a size is, the more rarely it is taken, so that each
// doubling gets about the same time.

#ifndef WSFUZZ_FUZZ_MUTATOR_SCALE_H_
#define WSFUZZ_FUZZ_MUTATOR_SCALE_H_

#include <cstdint>
#include <optional>

#include "fuzz/mutator/mutation_context.h"

namespace wsfuzz {

// A power of two, a round decimal number, a size that networks use or one that
// was learnt, or else a neighbour of one.
uint64_t AnyExactSize(const Experience& experience, Random& random);

// Most calls give nothing, and so do all for a target with no connection, and
// those early in a process, while cheaper inputs find the most.
std::optional<Scenario> MaybeGenerateAtScale(Target target,
                                             const Experience& experience,
                                             Random& random);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_SCALE_H_
