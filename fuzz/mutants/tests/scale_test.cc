// What only a loaded, instrumented library can show of the meter and the probe.

#include <gmock/gmock.h>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/learnt_sizes.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/mutants/tests/library_mutants.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

Configuration OfMutant(std::string_view name) {
  return ConfigurationOf(
      LoadTable(Cat(WSFUZZ_MUTANT_LIBRARIES, "/mutant_", name, ".so")));
}

Scenario FromText(std::string_view text) {
  return std::get<Scenario>(ReadTextForm(text));
}

TEST(Scale, TheMeterGivesTheSameCountsAgain) {
  const Configuration config = ConfigurationOf(LoadTable(WSFUZZ_STARTER));
  const Script script = Expand(FromText("recv binary 61*10000"));
  const auto measure = [&] {
    const Meter meter;
    config.impl->Play(script, script.reads);
    const Cost& cost = meter.cost();
    return std::array{cost.heap, cost.comparisons, cost.bytes_moved};
  };
  EXPECT_THAT(measure(), testing::Each(testing::Ge(10000U)));
  EXPECT_EQ(measure(), measure());
}

TEST(Scale, ALibrarysOwnSizesAreLearnt) {
  const Configuration config = OfMutant("full-read-loses-last-byte");
  const Scenario scenario = FromText("recv text 61*300");
  LearntSizes learnt;
  for (int i = 0; i < 48; ++i) {
    std::optional<Meter> meter;
    learnt.MaybeWatch(scenario, meter);
    Examine(config, scenario);
    if (meter) learnt.Learn(meter->sizes());
  }
  // A compiler may test for "at least" as "more than one less".
  EXPECT_THAT(learnt.sizes(),
              testing::Contains(testing::AnyOf(524287U, 524288U)));
  EXPECT_THAT(learnt.sizes(), testing::Not(testing::Contains(300U)));
}

TEST(Scale, QuadraticWorkIsNamedInPlaceOfAHang) {
  const Outcome outcome = Examine(OfMutant("buffer-shifted-per-frame"),
                                  FromText("role client\nrecv 8200*500000"));
  ASSERT_EQ(outcome.verdict.violations().size(), 1U);
  const Violation& finding = outcome.verdict.violations()[0];
  EXPECT_EQ(finding.Signature(), "R-03 grows with the number of frames");
  EXPECT_EQ(finding.level, RequirementLevel::kStrict);
  EXPECT_EQ(outcome.sides[0].script.unplayed.size(), 2U);
}

}  // namespace
}  // namespace wsfuzz
