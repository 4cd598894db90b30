#include "fuzz/mutator/mutator.h"

#include <algorithm>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/scale.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/strands.h"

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

// Most faults need no surroundings, and a plain run is also played in other
// cuts. So few children have any, whatever their parents had.
void MaybeSurround(MutationContext& context) {
  constexpr size_t kOdds = 12;
  if (HasSurroundings(context.scenario)) {
    const size_t roll = context.random.Below(4);
    if (roll == 0) Surround(context);
    if (roll >= 2) StripSurroundings(context);
  } else if (context.random.OneIn(kOdds)) {
    Surround(context);
    if (context.random.OneIn(4)) Surround(context);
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
             ByteMutator mutate_bytes, const Experience& experience) {
  if (const auto large = MaybeGenerateAtScale(target, experience, random)) {
    // Cut short, it would lose its seal.
    Bytes encoded = EncodeEngineForm(*large);
    if (encoded.size() <= max_size) return encoded;
  }
  const bool shakes_hands = experience.plays_handshake &&
                            RowOf(target).settings.Has(Setting::kHandshake);
  if (shakes_hands && random.OneIn(6)) {
    Scenario fresh = GenerateWithHandshake(target, random);
    return EncodeWithin(fresh, max_size);
  }
  const bool compresses = shakes_hands && experience.compresses;
  if (compresses && random.OneIn(16)) {
    Scenario fresh = GenerateCompressed(target, random);
    return EncodeWithin(fresh, max_size);
  }
  if (input.empty() || random.OneIn(24)) {
    Scenario fresh = random.OneIn(6) ? GenerateSurrounded(target, random)
                                     : GenerateScenario(target, random);
    return EncodeWithin(fresh, max_size);
  }
  Scenario scenario = DecodeEngineForm(input, target);
  MutationContext context{scenario, random, mutate_bytes, experience};
  if (scenario.settings.compresses()) {
    // The inflaters' many paths fill the corpus, and each such run is dear. So
    // most children get the messages alone, and the larger the fewer.
    constexpr uint64_t kCheapInflation = 2048;
    const uint64_t bound = kCheapInflation << random.Pick({0, 0, 0, 0, 3, 6});
    Scenario plain = WithoutCompression(scenario, bound);
    if (compresses && random.OneIn(3)) {
      if (!random.OneIn(4)) scenario.steps.resize(plain.steps.size());
      MaybeShrink(context);
      for (size_t i = random.Pick({1U, 1U, 2U}); i > 0; --i) {
        MutateCompression(context);
      }
      return EncodeWithin(scenario, max_size);
    }
    scenario = std::move(plain);
  }
  MaybeShrink(context);
  // Most faults need no handshake, and its many paths fill the corpus. So only
  // half of the children of such an input keep it.
  std::optional<Handshake>& handshake = scenario.settings.handshake;
  if (handshake && (!shakes_hands || random.OneIn(2))) handshake.reset();
  if (handshake && !random.OneIn(8)) {
    MutateHandshake(context);
  } else if (mutate_bytes && random.OneIn(6)) {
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
    if (!handshake) MaybeSurround(context);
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
