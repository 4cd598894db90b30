// The core stands in for the model here, so these tests need no Lean.

#include "fuzz/harness/examine.h"

#include <gtest/gtest.h>

#include <csignal>

#include "fuzz/harness/report.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

const wsfuzz_endpoint& Core() { return *wsfuzz_get_endpoint(); }

// The core, with `Edit` applied to each event. One connection at a time.
template <void (*Edit)(wsfuzz_event&)>
wsfuzz_endpoint EditedCore() {
  static decltype(wsfuzz_host::report) report;
  wsfuzz_endpoint endpoint = Core();
  endpoint.name = "edited";
  endpoint.connection.open = [](const wsfuzz_config* config,
                                wsfuzz_host* host) {
    report = host->report;
    host->report = [](wsfuzz_host* self, const wsfuzz_event* event) {
      wsfuzz_event edited = *event;
      Edit(edited);
      report(self, &edited);
    };
    return Core().connection.open(config, host);
  };
  return endpoint;
}

// No property asks that a failure name its rule.
void DropRule(wsfuzz_event& event) { event.rule = nullptr; }

void EmptyPongs(wsfuzz_event& event) {
  if (event.type == WSFUZZ_EVENT_PONG) event.size = 0;
}

std::string FindingOf(const Outcome& outcome) {
  return outcome.verdict.clean() ? ""
                                 : outcome.verdict.violations()[0].Signature();
}

TEST(Examine, ADifferenceThatNoMonitorNamesIsShownSideBySide) {
  const wsfuzz_endpoint impl = EditedCore<DropRule>();
  const Scenario scenario = ScenarioOf("recv text 61; send close; recv c1");
  EXPECT_EQ(FindingOf(Examine(ConfigurationOf(impl), scenario)), "");

  const Outcome outcome = Examine(ConfigurationOf(impl, &Core()), scenario);
  EXPECT_EQ(FindingOf(outcome), "DIFF fail rule");
  EXPECT_EQ("\n" + outcome.comparison, R"(
  edited                                | core
  call 1: sent close, 0 bytes, unmasked | call 1: sent close, 0 bytes, unmasked
  call 1: state closing                 | call 1: state closing
> byte 8: fail 1002                     | byte 8: fail 1002 (F-07)
  byte 8: state closed                  | byte 8: state closed
)");
}

TEST(Examine, OnlyAnExactEndpointMustEqualTheModel) {
  wsfuzz_endpoint impl = EditedCore<DropRule>();
  impl.traits = 0;
  EXPECT_EQ(
      FindingOf(Examine(ConfigurationOf(impl, &Core()), ScenarioOf("recv c1"))),
      "");
}

TEST(Examine, AMonitorNamesTheFindingBeforeDiff) {
  const wsfuzz_endpoint impl = EditedCore<EmptyPongs>();
  const Outcome outcome =
      Examine(ConfigurationOf(impl, &Core()), ScenarioOf("recv pong 61"));
  ASSERT_EQ(FindingOf(outcome), "C-06 wrongly reported");
  EXPECT_EQ(outcome.verdict.violations().back().Signature(), "DIFF pong data");
}

TEST(Examine, AViolationByTheModelIsNotBlamedOnTheImplementation) {
  const wsfuzz_endpoint model = EditedCore<EmptyPongs>();
  const wsfuzz_endpoint as_wrong = model;
  for (const wsfuzz_endpoint* impl : {&Core(), &model, &as_wrong}) {
    EXPECT_EQ(FindingOf(Examine(ConfigurationOf(*impl, &model),
                                ScenarioOf("recv pong 61"))),
              "C-06 monitor and theorem disagree (wrongly reported)");
  }
}

TEST(Examine, AnEncoderMayNotClaimMoreThanItWrote) {
  wsfuzz_encoder encoder = *Core().encoder;
  encoder.encode_header = [](const wsfuzz_header* header, uint8_t* out,
                             size_t room) {
    return Core().encoder->encode_header(header, out, room) + 1;
  };
  wsfuzz_endpoint impl = Core();
  impl.encoder = &encoder;
  EXPECT_EQ(
      FindingOf(Examine(ConfigurationOf(impl),
                        ScenarioOf("target encoder; wire text length 5"))),
      "B-02 wrong encoding");
}

TEST(Examine, AKernelMayNotUseTheHeapEither) {
  wsfuzz_kernels kernels = *Core().kernels;
  kernels.mask = [](wsfuzz_kernel_path path, uint8_t* data, size_t size,
                    const uint8_t* key, uint64_t offset) {
    const Bytes copy(key, key + 4);
    Core().kernels->mask(path, data, size, copy.data(), offset);
  };
  wsfuzz_endpoint impl = Core();
  impl.kernels = &kernels;
  EXPECT_EQ(FindingOf(Examine(ConfigurationOf(impl),
                              ScenarioOf("target mask; recv 61"))),
            "X-08 used the heap");
}

TEST(ViolationDeathTest, TellsPeopleAndCrashToolsThenAborts) {
  const wsfuzz_endpoint impl = EditedCore<EmptyPongs>();
  const Scenario scenario = ScenarioOf("recv pong 61");
  EXPECT_EXIT(AbortOverViolation(
                  scenario, Examine(ConfigurationOf(impl, &Core()), scenario)),
              testing::KilledBySignal(SIGABRT), R"(
C-06 .* \(RFC 6455, 5.5.3\): wrongly reported at byte 7
  expected: pong "a"
  observed: pong ""

Scenario:
  role server
  recv pong "a"

Beside the model:
.*
ASSERTION FAILED: FuzzerHash=[a-z]+ [A-Za-z ]+: wrongly reported
DEDUP_TOKEN: C-06 wrongly reported
)");
}

}  // namespace
}  // namespace wsfuzz
