// The mutator as a library for AFL_CUSTOM_MUTATOR_LIBRARY. It runs inside
// afl-fuzz, whose own stages supply the mutation of bytes.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "fuzz/ipc/environment.h"
#include "fuzz/mutator/mutator.h"

namespace {

struct AflMutator {
  wsfuzz::Random random;
  wsfuzz::Target target;
  wsfuzz::Bytes output;
  uint64_t mutation_count = 0;
};

}  // namespace

extern "C" {

void* afl_custom_init(void* /*afl*/, unsigned seed) {
  const char* name = std::getenv(wsfuzz::environment::kMutatorTarget);
  const auto target = wsfuzz::FindByName<wsfuzz::Target>(wsfuzz::kTargetNames,
                                                         name ? name : "");
  return new AflMutator{wsfuzz::Random(seed),
                        target.value_or(wsfuzz::Target::kServer)};
}

size_t afl_custom_fuzz(void* self, uint8_t* input, size_t size,
                       uint8_t** output, uint8_t* other, size_t other_size,
                       size_t max_size) {
  auto& mutator = *static_cast<AflMutator*>(self);
  auto& [random, target, bytes, mutation_count] = mutator;
  const wsfuzz::Experience experience{.mutation_count = ++mutation_count};
  bytes = other && random.OneIn(8)
              ? wsfuzz::CrossOver({input, size}, {other, other_size}, target,
                                  max_size, random)
              : wsfuzz::Mutate({input, size}, target, max_size, random, nullptr,
                               experience);
  // libFuzzer mutates each result again a few times, and AFL++ does not.
  while (random.OneIn(2)) {
    bytes =
        wsfuzz::Mutate(bytes, target, max_size, random, nullptr, experience);
  }
  *output = bytes.data();
  return bytes.size();
}

void afl_custom_deinit(void* self) { delete static_cast<AflMutator*>(self); }
}
