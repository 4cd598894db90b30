#include "fuzz/scenario/engine_form.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// How many steps of the longer row lie outside their common start and end.
size_t StepsChanged(std::span<const Step> a, std::span<const Step> b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a = a.subspan(1);
    b = b.subspan(1);
  }
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  return std::max(a.size(), b.size());
}

TEST(EngineForm, DecodesWhatItEncodes) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const Scenario scenario = ArbitraryScenario(random);
    ASSERT_EQ(DecodeEngineForm(EncodeEngineForm(scenario)), scenario)
        << "seed " << seed;
  }
}

TEST(EngineForm, AnyBytesAreAScenarioWithinTheBoundThatBothFormsSpell) {
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    const Bytes input = AwkwardBytes(random, 200);
    SCOPED_TRACE(Hex(input));
    const uint64_t bound =
        random.OneIn(2) ? kEngineFormBound : random.Below(40);
    const Scenario scenario = DecodeEngineForm(input, std::nullopt, bound);
    ASSERT_LE(ExpandedSize(scenario), bound);
    ASSERT_LE(Expand(scenario).wire.size(), bound);
    ASSERT_EQ(DecodeEngineForm(EncodeEngineForm(scenario)), scenario);
    ASSERT_EQ(std::get<Scenario>(ReadTextForm(WriteTextForm(scenario))),
              scenario);
  }
}

// A marker that comes or goes splits a step or joins two, and a token that
// loses its step changes the one before.
TEST(EngineForm, OneByteChangesAtMostThreeNeighbouringSteps) {
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Random random(seed);
    const Scenario scenario = ArbitraryScenario(random);
    const Target target = scenario.settings.target;
    Bytes input = EncodeEngineForm(scenario);
    const auto at =
        input.begin() + static_cast<ptrdiff_t>(random.Below(input.size()));
    const auto byte = random.Pick<uint8_t>({0xf5, random.Byte()});
    if (seed % 3 == 0) {
      *at = byte;
    } else if (seed % 3 == 1) {
      input.insert(at, byte);
    } else {
      input.erase(at);
    }
    const Scenario changed = DecodeEngineForm(input, target, UINT64_MAX);
    ASSERT_LE(StepsChanged(scenario.steps, changed.steps), 3U)
        << "seed " << seed << "\n"
        << WriteTextForm(scenario) << "became\n"
        << WriteTextForm(changed);
  }
}

}  // namespace
}  // namespace wsfuzz
