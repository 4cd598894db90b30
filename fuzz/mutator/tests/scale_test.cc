#include "fuzz/mutator/scale.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/monitors/stream.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/protocol/unicode.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

TEST(Scale, ExactSizesAreOfEveryKindWithTheirNeighbours) {
  constexpr uint64_t kLearnt[] = {12345};
  Random random(1);
  std::set<uint64_t> sizes;
  for (int i = 0; i < 20'000; ++i) {
    sizes.insert(AnyExactSize({kLearnt}, random));
  }
  for (const uint64_t size : {256U, 32768U, 16U << 20, 49152U, 1000U, 50'000U,
                              102'400U, 10'000'000U, 1460U, 12345U}) {
    for (const uint64_t near : {size - 1, size, size + 1}) {
      EXPECT_TRUE(sizes.contains(near)) << near;
    }
  }
  EXPECT_EQ(*sizes.rbegin(), (16U << 20) + 1);
}

TEST(Scale, LargeScenariosAreRareValidAndWholeInEngineForm) {
  constexpr uint64_t kCalls = 50'000;
  Random random(1);
  uint64_t large = 0;
  uint64_t largest = 0;
  for (uint64_t i = 0; i < kCalls; ++i) {
    const Target target = random.Pick({Target::kServer, Target::kClient});
    const auto scenario = MaybeGenerateAtScale(target, {{}, i}, random);
    if (!scenario) continue;
    ASSERT_GE(i, 1000U) << "cheap inputs come first";
    ASSERT_EQ(DecodeEngineForm(EncodeEngineForm(*scenario)), *scenario);
    const uint64_t size = ExpandedSize(*scenario);
    large += size > kEngineFormBound ? 1 : 0;
    largest = std::max(largest, size);
    if (size > 4096 || scenario->settings.limit != kDefaultLimit) continue;
    EXPECT_FALSE(ReadStream(Expand(*scenario).wire,
                            {scenario->settings.role, kDefaultLimit})
                     .fault)
        << WriteTextForm(*scenario);
  }
  EXPECT_GT(large, kCalls / 1000);
  EXPECT_LT(large, kCalls / 100);
  EXPECT_GT(largest, 8U << 20);
  EXPECT_FALSE(MaybeGenerateAtScale(Target::kMask, {{}, kCalls}, random));
}

TEST(Scale, AFlawIsPlantedAfterEachKindOfLeadAndAtEveryPlaceInABlock) {
  Random random(1);
  std::set<size_t> places;
  std::set<Bytes> starts;
  for (int i = 0; i < 3000; ++i) {
    Scenario scenario{.steps = {WireFrame{}}};
    MutationContext context{scenario, random};
    ASSERT_TRUE(PlantFlawInBlock(context));
    const Bytes text = DataOf(scenario.steps[0])->Expand();
    ASSERT_GE(text.size(), 64U);
    places.insert(Utf8Reader().Read(text) % 64);
    Bytes sequence = AnyIllFormedSequence(random);
    ASSERT_FALSE(IsUtf8(sequence));
    sequence.resize(1);
    starts.insert(sequence);
  }
  EXPECT_EQ(places.size(), 64U);
  EXPECT_GT(starts.size(), 128U);
}

}  // namespace
}  // namespace wsfuzz
