// Scenarios with compression, from their text to their verdicts.

#include <gmock/gmock.h>

#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/harness/timeline.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

TEST(Compression, TheCoreHoldsEachPropertyAndEqualsTheModel) {
  const Configuration config = ConfigurationFromEnvironment();
  Verdict::Counts exercised{};
  for (uint64_t seed = 0; seed < RunsToMake(1000); ++seed) {
    Random random(seed);
    const Scenario scenario =
        GenerateCompressed(static_cast<Target>(seed % 2), random);
    const Verdict verdict = Examine(config, scenario).verdict;
    ASSERT_TRUE(verdict.clean())
        << WriteTextForm(scenario) << verdict.violations()[0].Explanation();
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += verdict.exercised()[i];
    }
  }
  for (size_t i = 0; i < kPropertyCount; ++i) {
    EXPECT_TRUE(exercised[i] > 0 || !IsOfDeflate(static_cast<Id>(i)))
        << kProperties[i].id;
  }
}

TEST(Compression, AnAdapterWithoutItGetsTheMessagesInflated) {
  wsfuzz_endpoint table = *wsfuzz_get_endpoint();
  table.deflate = nullptr;
  const Outcome outcome =
      Examine(ConfigurationOf(table),
              ScenarioOf(R"(deflate; recv text deflate "ab" match 4 2)"));
  EXPECT_TRUE(outcome.verdict.clean());
  EXPECT_THAT(Timeline(outcome.sides[0], std::nullopt),
              testing::HasSubstr(R"(= text "ababab")"));
  EXPECT_EQ(outcome.verdict.exercised()[static_cast<size_t>(Id::kD05)], 0U);
  EXPECT_EQ(outcome.sides[0].script.unplayed.size(), 1U);
}

TEST(Compression, TheTimelineShowsTheBlocksAndTheText) {
  const Outcome outcome = Examine(
      ConfigurationFromEnvironment(),
      ScenarioOf(
          R"(deflate; recv text deflate "ab" match 4 2; send text "c")"));
  EXPECT_THAT(Timeline(outcome.sides[0], std::nullopt),
              testing::ContainsRegex(
                  "deflate fixed \"ab\" match 4 2.*inflates to \"ababab\".*"
                  "->.*inflates to \"c\""));
}

TEST(Compression, ABombIsStoppedAtTheLimit) {
  const Outcome outcome =
      Examine(ConfigurationFromEnvironment(),
              ScenarioOf("limit 300000; deflate; recv binary deflate dynamic "
                         "61 match 258 1*1000000"));
  EXPECT_TRUE(outcome.verdict.clean());
  EXPECT_THAT(outcome.sides[0].script.unplayed, testing::IsEmpty());
  EXPECT_GT(outcome.verdict.exercised()[static_cast<size_t>(Id::kD10)], 0U);
}

}  // namespace
}  // namespace wsfuzz
