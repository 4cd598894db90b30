// Generated scenarios, before the monitors and, if it is linked, the model.

#include <gtest/gtest.h>

#include "fuzz/harness/examine.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

TEST(Differential, TheCoreHasEveryPropertyAndEqualsTheModel) {
  constexpr uint64_t kScenariosPerTarget = 1000;
  const Configuration config = ConfigurationFromEnvironment();
#if WSFUZZ_WITH_MODEL
  ASSERT_NE(config.model, nullptr);
  ASSERT_NE(config.model, config.impl);
#endif
  Verdict::Counts exercised{};
  for (uint64_t seed = 0; seed < kScenariosPerTarget * kTargetNames.size();
       ++seed) {
    Random random(seed);
    const Scenario scenario = GenerateScenario(
        static_cast<Target>(seed % kTargetNames.size()), random);
    const Outcome outcome = Examine(config, scenario);
    ASSERT_TRUE(outcome.verdict.clean())
        << "seed " << seed << "\n"
        << WriteTextForm(scenario)
        << outcome.verdict.violations()[0].Explanation() << outcome.comparison;
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += outcome.verdict.exercised()[i];
    }
  }
  // Agreement says little of what the scenarios never reach.
  for (size_t i = 0; i < kPropertyCount; ++i) {
    if (NeedsHandshake(static_cast<Id>(i))) continue;
    EXPECT_GT(exercised[i], 0U) << kProperties[i].id;
  }
}

}  // namespace
}  // namespace wsfuzz
