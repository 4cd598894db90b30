#include "fuzz/monitors/resources.h"

#include <gtest/gtest.h>

#include <bit>
#include <functional>

#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// The growth up to `most` repeats of 8 bytes, all of which may be held or none.
Growth GrowthOf(Id id, size_t most,
                const std::function<uint64_t(uint64_t bytes)>& cost_of,
                bool may_hold = false) {
  std::array<CostSample, 3> samples;
  for (size_t i = 0; i < 3; ++i) {
    const size_t repeats = most >> 2 * (2 - i);
    const uint64_t bytes = 8 * repeats;
    const uint64_t cost = cost_of(bytes);
    samples[i] = {
        repeats, bytes, 300 + (may_hold ? bytes : 0), {cost, cost, cost}};
  }
  return JudgeGrowth(id, samples);
}

TEST(Resources, MemoryMayDoubleButNotOutgrowItsCause) {
  const auto doubling = [](uint64_t n) { return 3 * std::bit_ceil(n); };
  EXPECT_EQ(GrowthOf(Id::kR01, 140'000, doubling, true), Growth::kLawful);
  EXPECT_EQ(GrowthOf(Id::kR01, 140'000, doubling), Growth::kExcessive);
  EXPECT_EQ(GrowthOf(Id::kR01, 1000, doubling), Growth::kSuspect);
  EXPECT_EQ(GrowthOf(Id::kR01, 1000, [](uint64_t) { return 1U << 30; }),
            Growth::kLawful);
}

TEST(Resources, OneJumpIsNeverExcessive) {
  const auto jump = [](uint64_t n) { return n > 40'000 ? 1U << 30 : 100; };
  for (const Id id : kCostProperties) {
    EXPECT_EQ(GrowthOf(id, 10'000, jump), Growth::kSuspect) << Name(id);
    EXPECT_NE(GrowthOf(id, 40'000, jump), Growth::kExcessive) << Name(id);
  }
}

TEST(Resources, AStackMayGrowOnlyToASmallBound) {
  const auto capped = [](uint64_t n) { return std::min<uint64_t>(n, 65536); };
  EXPECT_EQ(GrowthOf(Id::kR02, 16384, capped), Growth::kSuspect);
  EXPECT_EQ(GrowthOf(Id::kR02, 65536, capped), Growth::kLawful);
  EXPECT_EQ(GrowthOf(Id::kR02, 65536, std::identity()), Growth::kExcessive);
}

TEST(Resources, WorkMayBeHeavyButNotQuadratic) {
  const auto sorting = [](uint64_t n) { return 100 * n * std::bit_width(n); };
  const auto quadratic = [](uint64_t n) { return 10 * n + n * n / 64; };
  EXPECT_EQ(GrowthOf(Id::kR03, 65536, [](uint64_t n) { return 9999 * n; }),
            Growth::kLawful);
  EXPECT_NE(GrowthOf(Id::kR03, 65536, sorting), Growth::kExcessive);
  EXPECT_EQ(GrowthOf(Id::kR03, 128, quadratic), Growth::kSuspect);
  EXPECT_EQ(GrowthOf(Id::kR03, 8192, quadratic), Growth::kExcessive);
  EXPECT_EQ(GrowthOf(Id::kR03, 8192, [](uint64_t) { return 7U; }),
            Growth::kUnseen);
}

// With two repeats of its only repetition.
Scenario Twice(std::string_view scenario, Delivery delivery) {
  const Script script = Expand(ScenarioOf(scenario));
  const std::vector<Repetition> repetitions = RepetitionsOf(script);
  EXPECT_EQ(repetitions.size(), 1U) << scenario;
  Moment end;
  return Lift(WithRepeats(script, repetitions.at(0), 2, delivery, end));
}

TEST(Repetitions, KeepTheirSurroundings) {
  const auto expect = [](std::string_view scenario, Delivery delivery,
                         std::string_view wanted) {
    EXPECT_EQ(WriteTextForm(Twice(scenario, delivery)),
              WriteTextForm(Lift(ScenarioOf(wanted))));
  };
  constexpr std::string_view kRow =
      "role client; recv text more 61; send ping; wire 00008900*200; read 99; "
      "send pong; recv cont 62";
  expect(kRow, Delivery::kReadByRead,
         "role client; recv text more 61; send ping; wire 00008900*2; "
         "read 4*2; send pong; recv cont 62");
  expect("wire ping; wire text e282ac*3000; wire close", Delivery::kAtOnce,
         "wire ping; wire text e282ac*42; wire close");
  expect("send ping; send binary 61*9000; recv pong", Delivery::kAtOnce,
         "send ping; send binary 61*128; recv pong");
}

TEST(Repetitions, ShortOrUnreachedOnesAreNotMeasured) {
  for (const char* scenario :
       {"role client; recv 8200*127", "recv binary 00*8191",
        "role client; recv close; recv 8200*999"}) {
    EXPECT_TRUE(RepetitionsOf(Expand(ScenarioOf(scenario))).empty())
        << scenario;
  }
}

}  // namespace
}  // namespace wsfuzz
