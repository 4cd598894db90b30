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

constexpr uint64_t kCheapInflation = 2048;

// An input costs time in proportion to its size, so the larger a parent is, the
// fewer of its children keep that size. That gives each size about equal time.
void MaybeShrink(MutationContext& context) {
  const Mix& mix = context.experience.mix;
  Random& random = context.random;
  std::vector<Step>& steps = context.steps();
  if (random.Below(steps.size() + 1) > mix.cheap_steps) {
    const auto kept = steps.begin() +
                      static_cast<ptrdiff_t>(random.Below(mix.cheap_steps / 2));
    steps.erase(kept,
                steps.end() - static_cast<ptrdiff_t>(mix.cheap_steps / 4));
  }
  if (random.Next() % (ExpandedSize(context.scenario) + 1) <=
      2 * mix.cheap_size) {
    return;
  }
  for (Step& step : steps) {
    Data* data = DataOf(step);
    if (data && data->size() > mix.cheap_size) {
      *data = data->Slice(0, random.Below(mix.cheap_size / 2));
    }
  }
}

// Most faults need no surroundings, and a plain run is also played in other
// cuts. So few children have any, whatever their parents had.
void MaybeSurround(MutationContext& context) {
  if (HasSurroundings(context.scenario)) {
    const size_t roll = context.random.Below(4);
    if (roll == 0) Surround(context);
    if (roll >= 2) StripSurroundings(context);
  } else if (context.random.OneIn(context.experience.mix.new_surroundings)) {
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

std::optional<Scenario> MaybeGenerate(Target target, bool has_parent,
                                      const Experience& experience,
                                      Random& random) {
  if (experience.plays_handshake &&
      random.OneIn(experience.mix.new_handshake)) {
    return GenerateWithHandshake(target, random);
  }
  if (experience.compresses && random.OneIn(experience.mix.new_compression)) {
    return GenerateCompressed(target, random);
  }
  if (has_parent && !random.OneIn(24)) return std::nullopt;
  return random.OneIn(6) ? GenerateSurrounded(target, random)
                         : GenerateScenario(target, random);
}

// The inflaters' many paths fill the corpus, and each such run is dear. So most
// children get the messages alone, and the larger the fewer. Returns whether
// this one has kept its compression, and so is finished.
bool MaybeMutateCompression(MutationContext& context) {
  Random& random = context.random;
  const uint64_t bound = kCheapInflation << random.Pick({0, 0, 0, 0, 3, 6});
  Scenario plain = WithoutCompression(context.scenario, bound);
  if (!context.experience.compresses ||
      !random.OneIn(context.experience.mix.kept_compression)) {
    context.scenario = std::move(plain);
    return false;
  }
  if (!random.OneIn(4)) context.steps().resize(plain.steps.size());
  MaybeShrink(context);
  for (size_t i = random.Pick({1U, 1U, 2U}); i > 0; --i) {
    MutateCompression(context);
  }
  return true;
}

void MutateScenario(MutationContext& context, size_t max_size) {
  Scenario& scenario = context.scenario;
  Random& random = context.random;
  if (scenario.settings.compresses() && MaybeMutateCompression(context)) return;
  MaybeShrink(context);
  // Most faults need no handshake, and its many paths fill the corpus. So few
  // children of such an input keep it.
  std::optional<Handshake>& handshake = scenario.settings.handshake;
  if (handshake && !(context.experience.plays_handshake &&
                     random.OneIn(context.experience.mix.kept_handshake))) {
    handshake.reset();
  }
  if (handshake && !random.OneIn(8)) {
    MutateHandshake(context);
  } else if (context.mutate_bytes && random.OneIn(6)) {
    Bytes bytes = EncodeWithin(scenario, max_size);
    const size_t size = bytes.size();
    bytes.resize(std::min(max_size, size + 64));
    bytes.resize(context.mutate_bytes(bytes.data(), size, bytes.size()));
    // Written anew, so that each corpus file names its target.
    scenario = DecodeEngineForm(bytes, scenario.settings.target);
  } else {
    for (size_t i = random.Pick({1U, 1U, 2U, 3U}); i > 0; --i) {
      ApplyAnyMutation(context);
    }
    if (!handshake) MaybeSurround(context);
  }
}

}  // namespace

Bytes Mutate(ByteView input, Target target, size_t max_size, Random& random,
             ByteMutator mutate_bytes, Experience experience) {
  if (const auto large = MaybeGenerateAtScale(target, experience, random)) {
    // Cut short, it would lose its seal.
    Bytes encoded = EncodeEngineForm(*large);
    if (encoded.size() <= max_size) return encoded;
  }
  experience.plays_handshake &= RowOf(target).settings.Has(Setting::kHandshake);
  experience.compresses &= experience.plays_handshake;
  for (;;) {
    std::optional<Scenario> child =
        MaybeGenerate(target, !input.empty(), experience, random);
    if (!child) {
      MutationContext context{child.emplace(DecodeEngineForm(input, target)),
                              random, mutate_bytes, experience};
      MutateScenario(context, max_size);
    }
    const uint64_t size = std::min(ExpandedSize(*child), kEngineFormBound);
    if (random.Next() % (size + 1) <= experience.mix.affordable_child) {
      return EncodeWithin(*child, max_size);
    }
  }
}

Bytes CrossOver(ByteView first, ByteView second, Target target, size_t max_size,
                Random& random, const Mix& mix) {
  Scenario scenario = DecodeEngineForm(first, target);
  const Scenario donor = DecodeEngineForm(second, target);
  MutationContext context{scenario, random, nullptr, {.mix = mix}};
  std::vector<Step>& steps = context.steps();
  const size_t gap = context.AnyGap();
  if (random.OneIn(2)) steps.resize(gap);
  const size_t start =
      random.OneIn(2) ? 0 : random.Below(donor.steps.size() + 1);
  steps.insert(steps.begin() + static_cast<ptrdiff_t>(gap),
               donor.steps.begin() + static_cast<ptrdiff_t>(start),
               donor.steps.end());
  if (random.OneIn(3)) scenario.settings = donor.settings;
  if (scenario.settings.handshake && !random.OneIn(mix.kept_handshake)) {
    if (scenario.settings.compresses()) {
      scenario = WithoutCompression(scenario, kCheapInflation);
    }
    scenario.settings.handshake.reset();
  }
  MaybeShrink(context);
  return EncodeWithin(scenario, max_size);
}

}  // namespace wsfuzz
