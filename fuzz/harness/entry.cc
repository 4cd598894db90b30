// The entry points that libFuzzer and AFL++ call. This file is compiled once
// for each target, with WSFUZZ_TARGET set to its name.

#include <sanitizer/msan_interface.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "fuzz/executors/harness_heap.h"
#include "fuzz/harness/harness.h"
#include "fuzz/harness/protocol_coverage.h"
#include "fuzz/mutator/mutator.h"

// Other engines' drivers may lack it.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size,
                                                 size_t max_size);

namespace {

constexpr wsfuzz::Target kTarget =
    *wsfuzz::FindByName<wsfuzz::Target>(wsfuzz::kTargetNames, WSFUZZ_TARGET);

std::optional<wsfuzz::Harness> harness;
uint64_t mutation_count = 0;
wsfuzz::Mix mix;

size_t MutateBytes(uint8_t* data, size_t size, size_t max_size) {
  size = LLVMFuzzerMutate(data, size, max_size);
#if __has_feature(memory_sanitizer)
  // It did not see the engine write them.
  __msan_unpoison(data, size);
#endif
  return size;
}

size_t CopyOut(const wsfuzz::Bytes& bytes, uint8_t* out) {
  std::copy(bytes.begin(), bytes.end(), out);
  return bytes.size();
}

}  // namespace

// An adapter loaded any later than this would give no coverage.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  wsfuzz::ReuseHarnessBlocks();
  harness.emplace(kTarget, wsfuzz::HitFeature);
  if (harness->is_exact()) mix = wsfuzz::kMixForCore;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  harness->Fuzz({data, size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                          size_t max_size, unsigned seed) {
  if (!harness->mutates_structure()) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  // It is the count that lets large inputs in.
  if (harness->affords_large_inputs()) ++mutation_count;
  wsfuzz::Random random(seed);
  return CopyOut(
      wsfuzz::Mutate({data, size}, kTarget, max_size, random,
                     LLVMFuzzerMutate ? MutateBytes : nullptr,
                     {harness->learnt_sizes(), mutation_count,
                      harness->Has(wsfuzz::Capability::kHandshake),
                      harness->Has(wsfuzz::Capability::kDeflate), mix}),
      data);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first,
                                            size_t first_size,
                                            const uint8_t* second,
                                            size_t second_size, uint8_t* out,
                                            size_t max_size, unsigned seed) {
  // libFuzzer would cross over half of the time. Zero has it choose again.
  wsfuzz::Random random(seed);
  if (!harness->mutates_structure() || !random.OneIn(6)) return 0;
  return CopyOut(wsfuzz::CrossOver({first, first_size}, {second, second_size},
                                   kTarget, max_size, random, mix),
                 out);
}
