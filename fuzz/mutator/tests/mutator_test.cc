#include "fuzz/mutator/mutator.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "fuzz/monitors/reference_parse.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/protocol/unicode.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

constexpr size_t kMaxSize = 4096;

Stream Received(const Scenario& scenario) {
  return ReadStream(Expand(scenario).wire, {.receiver = scenario.settings.role,
                                            .limit = scenario.settings.limit});
}

Scenario ValidTraffic(Random& random) {
  Scenario scenario;
  for (int i = 0; i < 3; ++i) {
    for (WireFrame& frame : GenerateMessage(random)) {
      scenario.steps.emplace_back(frame);
    }
    scenario.steps.emplace_back(GeneratePingOrPong(random));
  }
  return scenario;
}

TEST(Values, TextHasItsSizeAndIsValidAndAFlawIsNot) {
  Random random(1);
  for (size_t size = 0; size < 600; ++size) {
    const Bytes text = AnyText(size, random).Expand();
    EXPECT_EQ(text.size(), size);
    EXPECT_TRUE(IsUtf8(text)) << size;
    EXPECT_EQ(AnyBinary(size, random).size(), size);
    EXPECT_FALSE(IsUtf8(AnyTextFlaw(random))) << size;
    EXPECT_TRUE(IsValidCloseCode(AnyValidCloseCode(random)));
    EXPECT_LE(AnyPlace(size, random), size);
  }
}

TEST(Mutations, ReshapingKeepsTheMessages) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Scenario scenario = ValidTraffic(random);
    const Stream before = Received(scenario);
    ASSERT_EQ(before.messages.size(), 3U) << seed;
    MutationContext context{scenario, random};
    for (const auto mutation :
         {Fragment, Remask, Cut, ReadInChunks, ChooseRoom, Fragment}) {
      ASSERT_TRUE(mutation(context)) << seed;
    }
    const Stream after = Received(scenario);
    EXPECT_FALSE(after.fault) << seed;
    EXPECT_EQ(after.messages.size(), 3U) << seed;
    EXPECT_EQ(after.frames.size(), before.frames.size() + 2) << seed;
    EXPECT_TRUE(Equal(after.data, before.data)) << seed;
  }
}

TEST(Mutations, HealingUndoesABrokenHeader) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Scenario scenario = ValidTraffic(random);
    MutationContext context{scenario, random};
    ASSERT_TRUE(BreakHeader(context));
    ASSERT_TRUE(Heal(context)) << seed;
    const std::optional<Fault> fault = Received(scenario).fault;
    // A fragment that lost its opcode can leave text cut inside a character.
    EXPECT_TRUE(!fault || fault->rule == Id::kM08) << seed;
  }
}

TEST(Mutator, ChildrenOfValidTrafficMostlyStayValidYetBreakEveryRule) {
  constexpr int kChildren = 3000;
  Random random(7);
  int valid = 0;
  std::set<Id> broken;
  for (int i = 0; i < kChildren; ++i) {
    Scenario parent = ValidTraffic(random);
    const Target target = random.Pick({Target::kServer, Target::kClient});
    Aim(parent, target);
    const Bytes child =
        Mutate(EncodeEngineForm(parent), target, kMaxSize, random, nullptr);
    const std::optional<Fault> fault = Received(DecodeEngineForm(child)).fault;
    if (fault) broken.insert(fault->rule);
    valid += fault ? 0 : 1;
  }
  EXPECT_GT(valid, kChildren / 2);
  EXPECT_EQ(broken, (std::set{Id::kF03, Id::kF04, Id::kF07, Id::kF08, Id::kF09,
                              Id::kF10, Id::kC02, Id::kC03, Id::kM02, Id::kM07,
                              Id::kM08, Id::kX02, Id::kX03, Id::kX04}));
}

TEST(Mutator, TakesAnyInputAndGivesAScenarioOfItsTargetWithinTheSize) {
  const ByteMutator flip = [](uint8_t* data, size_t size, size_t /*max_size*/) {
    if (size > 0) data[size / 2] ^= 0x55;
    return size;
  };
  for (size_t index = 0; index < kTargetNames.size(); ++index) {
    const auto target = static_cast<Target>(index);
    Random random(index);
    Bytes input = {0xf5, 0x01, 0x81, 0xf5, 0x07, 0xff, 0xff, 0xff, 0xff};
    Bytes other;
    for (int generation = 0; generation < 400; ++generation) {
      const size_t max_size =
          generation % 50 == 49 ? random.Below(8) : kMaxSize;
      other = std::exchange(
          input, random.OneIn(8)
                     ? CrossOver(input, other, target, max_size, random)
                     : Mutate(input, target, max_size, random, flip));
      ASSERT_LE(input.size(), max_size);
      if (input.size() == max_size) continue;
      const Scenario scenario = DecodeEngineForm(input);
      ASSERT_EQ(scenario.settings.target, target) << generation;
      ASSERT_TRUE(Equal(EncodeEngineForm(scenario), input))
          << WriteTextForm(scenario);
    }
  }
}

TEST(Mutator, DependsOnItsSeedAlone) {
  const auto child = [](uint64_t seed) {
    Random random(seed);
    return Mutate({}, Target::kServer, kMaxSize, random, nullptr);
  };
  EXPECT_TRUE(Equal(child(3), child(3)));
  EXPECT_FALSE(Equal(child(3), child(4)));
}

}  // namespace
}  // namespace wsfuzz
