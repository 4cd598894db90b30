#include "fuzz/mutator/mutator.h"

#include <algorithm>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {
namespace {

// An input costs time in proportion to its size, so the larger a parent is, the
// fewer of its children keep that size. That gives each size about equal time.
void MaybeShrink(MutationContext& context) {
  constexpr uint64_t kCheapSize = 512;
  constexpr size_t kCheapSteps = 24;
  Random& random = context.random;
  std::vector<Step>& steps = context.steps();
  if (random.Below(steps.size() + 1) > kCheapSteps) {
    const auto kept =
        steps.begin() + static_cast<ptrdiff_t>(random.Below(kCheapSteps / 2));
    steps.erase(kept, steps.end() - kCheapSteps / 4);
  }
  if (random.Next() % (ExpandedSize(context.scenario) + 1) <= 2 * kCheapSize) {
    return;
  }
  for (Step& step : steps) {
    Data* data = DataOf(step);
    if (data && data->size() > kCheapSize) {
      *data = data->Slice(0, random.Below(kCheapSize / 2));
    }
  }
}

Bytes EncodeWithin(Scenario& scenario, size_t max_size) {
  Aim(scenario, scenario.settings.target);
  Truncate(scenario, kEngineFormBound);
  Bytes encoded = EncodeEngineForm(scenario);
  // Any prefix is a scenario, with its last token cut short.
  encoded.resize(std::min(encoded.size(), max_size));
  return encoded;
}

}  // namespace

Bytes Mutate(ByteView input, Target target, size_t max_size, Random& random,
             ByteMutator mutate_bytes) {
  if (input.empty() || random.OneIn(24)) {
    Scenario fresh = GenerateScenario(target, random);
    return EncodeWithin(fresh, max_size);
  }
  Scenario scenario = DecodeEngineForm(input, target);
  MutationContext context{scenario, random, mutate_bytes};
  MaybeShrink(context);
  if (mutate_bytes && random.OneIn(6)) {
    Bytes bytes = EncodeWithin(scenario, max_size);
    const size_t size = bytes.size();
    bytes.resize(std::min(max_size, size + 64));
    bytes.resize(mutate_bytes(bytes.data(), size, bytes.size()));
    // Written anew, so that each corpus file names its target.
    scenario = DecodeEngineForm(bytes, target);
  } else {
    for (size_t i = random.Pick({1U, 1U, 2U, 3U}); i > 0; --i) {
      ApplyAnyMutation(context);
    }
  }
  return EncodeWithin(scenario, max_size);
}

Bytes CrossOver(ByteView first, ByteView second, Target target, size_t max_size,
                Random& random) {
  Scenario scenario = DecodeEngineForm(first, target);
  const Scenario donor = DecodeEngineForm(second, target);
  MutationContext context{scenario, random};
  std::vector<Step>& steps = context.steps();
  const size_t gap = context.AnyGap();
  if (random.OneIn(2)) steps.resize(gap);
  const size_t start =
      random.OneIn(2) ? 0 : random.Below(donor.steps.size() + 1);
  steps.insert(steps.begin() + static_cast<ptrdiff_t>(gap),
               donor.steps.begin() + static_cast<ptrdiff_t>(start),
               donor.steps.end());
  if (random.OneIn(3)) scenario.settings = donor.settings;
  MaybeShrink(context);
  return EncodeWithin(scenario, max_size);
}

}  // namespace wsfuzz
