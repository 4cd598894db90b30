// Scenarios with a handshake, from their text to their verdicts.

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

TEST(Handshakes, TheCoreHoldsEachPropertyAndEqualsTheModel) {
  const Configuration config = ConfigurationFromEnvironment();
  Verdict::Counts exercised{};
  for (uint64_t seed = 0; seed < RunsToMake(2000); ++seed) {
    Random random(seed);
    const Scenario scenario =
        GenerateWithHandshake(static_cast<Target>(seed % 2), random);
    const Verdict verdict = Examine(config, scenario).verdict;
    ASSERT_TRUE(verdict.clean())
        << WriteTextForm(scenario) << verdict.violations()[0].Explanation();
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += verdict.exercised()[i];
    }
  }
  for (size_t i = 0; i < kPropertyCount; ++i) {
    EXPECT_TRUE(exercised[i] > 0 || !IsOfHandshake(static_cast<Id>(i)))
        << kProperties[i].id;
  }
}

TEST(Handshakes, AnAdapterWithoutOnePlaysTheFrames) {
  wsfuzz_endpoint table = *wsfuzz_get_endpoint();
  table.handshake = nullptr;
  table.deflate = nullptr;
  const Outcome outcome = Examine(ConfigurationOf(table),
                                  ScenarioOf(R"(head drop "Host"; recv ping)"));
  EXPECT_TRUE(outcome.verdict.clean());
  EXPECT_GT(outcome.verdict.exercised()[static_cast<size_t>(Id::kC04)], 0U);
  EXPECT_EQ(outcome.verdict.exercised()[static_cast<size_t>(Id::kH01)], 0U);
  EXPECT_EQ(outcome.sides[0].script.unplayed.size(), 1U);
}

TEST(Handshakes, TheTimelineShowsBothHeadsAndTheFrames) {
  const Outcome outcome = Examine(ConfigurationFromEnvironment(),
                                  ScenarioOf(R"(head joined; recv text "a")"));
  EXPECT_THAT(
      Timeline(outcome.sides[0], std::nullopt),
      testing::ContainsRegex("<- \"GET / HTTP/1.1\".*7 bytes of frames.*-> "
                             "\"HTTP/1.1 101.*After the head:.*= text \"a\""));
}

TEST(Handshakes, ALibraryThatHoldsAnEndlessHeadDeviates) {
  static std::string* held = nullptr;
  static constexpr wsfuzz_handshake kHoarder = {
      [](const wsfuzz_config*, const wsfuzz_opening*, wsfuzz_host*) -> void* {
        return held = new std::string;
      }};
  const wsfuzz_endpoint table = {
      .name = "hoarder",
      .connection = {.receive =
                         [](void*, uint8_t* data, size_t size) {
                           held->append(AsText({data, size}));
                         },
                     .destroy = [](void*) { delete held; }},
      .handshake = &kHoarder};
  const Verdict verdict =
      Examine(ConfigurationOf(table),
              ScenarioOf(
                  "head add 61*16777216; head read 65536; head stop 16777216"))
          .verdict;
  ASSERT_EQ(verdict.violations().size(), 1U);
  EXPECT_EQ(verdict.violations()[0].Signature(),
            "H-12 memory grows with the head");
}

}  // namespace
}  // namespace wsfuzz
