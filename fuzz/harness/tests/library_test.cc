// Endpoints that are not exact, from their tables to their verdicts.

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>

#include "fuzz/base/strings.h"
#include "fuzz/executors/adapter_check.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/harness/tests/free_endpoint.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

wsfuzz_endpoint CoreWith(uint32_t traits) {
  wsfuzz_endpoint endpoint = *wsfuzz_get_endpoint();
  endpoint.traits = traits;
  return endpoint;
}

bool Has(const wsfuzz_endpoint& endpoint, Capabilities needs) {
  return InProcessExecutor(endpoint).profile().Lack(needs).empty();
}

Verdict::Counts RequireNoAccusation(
    uint64_t scenarios, const std::function<wsfuzz_endpoint(uint64_t)>& make,
    Scenario (*generate)(Target, Random&) = GenerateScenario) {
  Verdict::Counts exercised{};
  for (uint64_t seed = 0; seed < scenarios; ++seed) {
    Random random(seed);
    const wsfuzz_endpoint endpoint = make(seed);
    wsfuzz_endpoint copy{};
    EXPECT_EQ(CopyTable(&endpoint, copy), "");
    const bool plays_pair = TakesCalls(endpoint) &&
                            generate != GenerateWithHandshake &&
                            generate != GenerateCompressed;
    const auto target = static_cast<Target>(seed % (plays_pair ? 3 : 2));
    const Scenario scenario = generate(target, random);
    const Verdict verdict =
        Examine(ConfigurationOf(endpoint), scenario).verdict;
    if (!verdict.clean()) {
      ADD_FAILURE() << "seed " << seed << ", traits " << endpoint.traits << "\n"
                    << WriteTextForm(scenario)
                    << verdict.violations()[0].Explanation();
      break;
    }
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += verdict.exercised()[i];
    }
  }
  return exercised;
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccused) {
  const Verdict::Counts exercised =
      RequireNoAccusation(RunsToMake(6000), FreeEndpoint);
  wsfuzz_endpoint ablest = FreeEndpoint(0);
  ablest.traits = WSFUZZ_TRAIT_CHECKS_STATE | WSFUZZ_TRAIT_REPORTS_STATE;
  ablest.end_transport = [](void*) {};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    // Few random scenarios have such a length, and few such frames are refused.
    if (static_cast<Id>(i) == Id::kF10) continue;
    // It has no coverage here, so its work is not counted.
    if (static_cast<Id>(i) == Id::kR03) continue;
    if (NeedsHandshake(static_cast<Id>(i))) continue;
    EXPECT_EQ(exercised[i] > 0, Has(ablest, kProperties[i].needs))
        << kProperties[i].id;
  }
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccusedInAnySurroundings) {
  RequireNoAccusation(RunsToMake(4000), FreeEndpoint, GenerateSurrounded);
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccusedOfItsHandshake) {
  const Verdict::Counts exercised = RequireNoAccusation(
      RunsToMake(2500), FreeEndpoint, GenerateWithHandshake);
  for (size_t i = 0; i < kPropertyCount; ++i) {
    EXPECT_TRUE(exercised[i] > 0 || !IsOfHandshake(static_cast<Id>(i)))
        << kProperties[i].id;
  }
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccusedOfItsCompression) {
  const Verdict::Counts exercised =
      RequireNoAccusation(RunsToMake(2000), FreeEndpoint, GenerateCompressed);
  for (size_t i = 0; i < kPropertyCount; ++i) {
    EXPECT_TRUE(exercised[i] > 0 || !IsOfDeflate(static_cast<Id>(i)))
        << kProperties[i].id;
  }
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccusedOfItsCosts) {
  for (uint64_t choice = 0; choice < RunsToMake(6000) / 1000; ++choice) {
    for (const char* scenario :
         {"role client; limit 9; recv text more; recv 000161*2000",
          "limit 1024; recv binary 61*400000",
          "role client; send text more; recv 8900*500; send cont 61*9000"}) {
      const Verdict verdict =
          Examine(ConfigurationOf(FreeEndpoint(choice)), ScenarioOf(scenario))
              .verdict;
      EXPECT_TRUE(verdict.clean()) << choice << " " << scenario << "\n"
                                   << verdict.violations()[0].Explanation();
    }
  }
}

TEST(Library, MayCutALongCloseReasonInAnySurroundings) {
  for (const char* start :
       {"on message send text; recv text", "reopen", "handshake"}) {
    for (uint64_t room = 0; room < 16; ++room) {
      const Scenario scenario = ScenarioOf(
          Cat("room ", room, ";", start, "; send close 1000 61*124"));
      const Verdict verdict =
          Examine(ConfigurationOf(FreeEndpoint(0)), scenario).verdict;
      EXPECT_TRUE(verdict.clean()) << WriteTextForm(scenario);
    }
  }
}

TEST(Library, MaySendAWaitingPingInACallback) {
  for (uint64_t room = 0; room < 32; ++room) {
    const Scenario scenario =
        ScenarioOf(Cat("room ", room,
                       "; send binary more; send ping 61; on message send "
                       "ping; recv text; send cont"));
    EXPECT_TRUE(
        Examine(ConfigurationOf(FreeEndpoint(0)), scenario).verdict.clean())
        << room;
  }
}

TEST(Library, TheCoreIsOne) {
  const auto core = [](uint64_t) {
    return CoreWith(WSFUZZ_TRAIT_NO_HEAP | WSFUZZ_TRAIT_CHECKS_STATE |
                    WSFUZZ_TRAIT_CHECKS_ARGUMENTS | WSFUZZ_TRAIT_REPORTS_STATE);
  };
  RequireNoAccusation(1500, core);
}

TEST(Library, WhatItLacksIsNotChecked) {
  const auto unchecked = [](const wsfuzz_endpoint& endpoint) {
    std::string ids;
    for (size_t i = 0; i < kPropertyCount; ++i) {
      if (!Has(endpoint, kProperties[i].needs)) {
        ids.append(kProperties[i].id).append(" ");
      }
    }
    return ids;
  };
  EXPECT_EQ(unchecked(*wsfuzz_get_endpoint()), "");
  EXPECT_EQ(unchecked({.name = ""}),
            "S-01 S-02 S-03 B-01 B-02 B-03 X-07 X-08 H-01 H-02 H-03 H-04 H-05 "
            "H-06 H-07 H-08 H-09 H-10 H-11 H-12 H-13 D-01 D-02 D-03 D-04 D-05 "
            "D-06 D-07 D-08 D-09 D-10 D-11 D-12 D-13 ");
  const wsfuzz_endpoint server =
      CoreWith(WSFUZZ_TRAIT_NO_CLIENT | WSFUZZ_TRAIT_NO_LIMIT |
               WSFUZZ_TRAIT_APP_ANSWERS_PINGS | WSFUZZ_TRAIT_CHECKS_STATE |
               WSFUZZ_TRAIT_REPORTS_STATE | WSFUZZ_TRAIT_NO_HEAP);
  EXPECT_EQ(unchecked(server),
            "S-06 F-11 C-05 X-01 X-02 X-04 H-05 H-06 D-03 D-10 ");
  EXPECT_TRUE(Has(server, RowOf(Target::kServer).needs));
  EXPECT_FALSE(Has(server, RowOf(Target::kClient).needs));
  EXPECT_FALSE(Has(server, RowOf(Target::kPair).needs));
}

TEST(AdapterDeathTest, NonsenseInAnEventIsNamed) {
  static wsfuzz_event event;
  const auto report = [] {
    wsfuzz_endpoint endpoint = CoreWith(0);
    endpoint.connection.open = [](const wsfuzz_config*,
                                  wsfuzz_host* host) -> void* {
      host->report(host, &event);
      return nullptr;
    };
    Examine(ConfigurationOf(endpoint), ScenarioOf("recv 81"));
  };
  const auto exits = testing::ExitedWithCode(2);
  EXPECT_EXIT(report(), exits, "`open` returned null");
  event = {.size = 1};
  EXPECT_EXIT(report(), testing::KilledBySignal(SIGABRT), "no data for its");
  event = {.type = WSFUZZ_EVENT_STATE};
  std::memset(&event.state, 1, sizeof event.state);
  EXPECT_EXIT(report(), exits, "an unknown state");
  std::memset(&event.type, 1, sizeof event.type);
  EXPECT_EXIT(report(), exits, "an event of an unknown type");
}

}  // namespace
}  // namespace wsfuzz
