// The mutator and the crossover that both engines call, on the engine form.

#ifndef WSFUZZ_FUZZ_MUTATOR_MUTATOR_H_
#define WSFUZZ_FUZZ_MUTATOR_MUTATOR_H_

#include <cstddef>

#include "fuzz/base/bytes.h"
#include "fuzz/base/random.h"
#include "fuzz/mutator/mutation_context.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

// Each result has at most `max_size` bytes. Without `mutate_bytes`, mutating
// the input's bytes is left to the engine.
Bytes Mutate(ByteView input, Target target, size_t max_size, Random& random,
             ByteMutator mutate_bytes, Experience experience = {});

// The start of one scenario, then steps of the other.
Bytes CrossOver(ByteView first, ByteView second, Target target, size_t max_size,
                Random& random, const Mix& mix = {});

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_MUTATOR_H_
