// Endpoints that are not exact, from their tables to their verdicts.

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>

#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/targets/examine.h"
#include "fuzz/targets/tests/free_endpoint.h"

namespace wsfuzz {
namespace {

wsfuzz_endpoint CoreWith(uint32_t traits) {
  wsfuzz_endpoint endpoint = *wsfuzz_get_endpoint();
  endpoint.traits = traits;
  return endpoint;
}

Verdict::Counts RequireNoAccusation(
    uint64_t scenarios, const std::function<wsfuzz_endpoint(uint64_t)>& make) {
  Verdict::Counts exercised{};
  for (uint64_t seed = 0; seed < scenarios; ++seed) {
    Random random(seed);
    const wsfuzz_endpoint endpoint = make(seed);
    EXPECT_EQ(MistakeInTable(&endpoint), "");
    const Scenario scenario =
        GenerateScenario(static_cast<Target>(seed % 3), random);
    const Verdict verdict = Examine({&endpoint}, scenario).verdict;
    if (!verdict.clean()) {
      ADD_FAILURE() << "seed " << seed << ", traits " << endpoint.traits << "\n"
                    << WriteTextForm(scenario)
                    << verdict.objections()[0].Explanation();
      break;
    }
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += verdict.exercised()[i];
    }
  }
  return exercised;
}

TEST(Library, ThatTakesEveryFreedomIsNeverAccused) {
  const Verdict::Counts exercised = RequireNoAccusation(6000, FreeEndpoint);
  wsfuzz_endpoint ablest = FreeEndpoint(0);
  ablest.traits = WSFUZZ_TRAIT_CHECKS_STATE | WSFUZZ_TRAIT_REPORTS_STATE;
  ablest.end_transport = [](void*) {};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    // Few random scenarios have such a length, and few such frames are refused.
    if (static_cast<Id>(i) == Id::kF10) continue;
    EXPECT_EQ(exercised[i] > 0, Lack(ablest, static_cast<Id>(i)).empty())
        << kProperties[i].id;
  }
}

TEST(Library, TheCoreIsOne) {
  RequireNoAccusation(1500, [](uint64_t) {
    return CoreWith(WSFUZZ_TRAIT_NO_HEAP | WSFUZZ_TRAIT_CHECKS_STATE |
                    WSFUZZ_TRAIT_CHECKS_ARGUMENTS | WSFUZZ_TRAIT_REPORTS_STATE);
  });
}

TEST(Library, WhatItLacksIsNotChecked) {
  const auto unchecked = [](const wsfuzz_endpoint& endpoint) {
    std::string ids;
    for (size_t i = 0; i < kPropertyCount; ++i) {
      if (!Lack(endpoint, static_cast<Id>(i)).empty()) {
        ids.append(kProperties[i].id).append(" ");
      }
    }
    return ids;
  };
  EXPECT_EQ(unchecked(*wsfuzz_get_endpoint()), "");
  EXPECT_EQ(unchecked({}), "S-01 S-02 S-03 B-01 B-02 B-03 X-07 X-08 ");
  const wsfuzz_endpoint server =
      CoreWith(WSFUZZ_TRAIT_NO_CLIENT | WSFUZZ_TRAIT_NO_LIMIT |
               WSFUZZ_TRAIT_APP_ANSWERS_PINGS | WSFUZZ_TRAIT_CHECKS_STATE |
               WSFUZZ_TRAIT_REPORTS_STATE | WSFUZZ_TRAIT_NO_HEAP);
  EXPECT_EQ(unchecked(server), "S-06 F-11 C-05 X-01 X-02 X-04 ");
  EXPECT_TRUE(Serves(server, Target::kServer));
  EXPECT_FALSE(Serves(server, Target::kClient));
  EXPECT_FALSE(Serves(server, Target::kPair));
}

TEST(Adapter, MistakesInItsTableAreNamed) {
  const auto mistake = [](void (*edit)(wsfuzz_endpoint&)) {
    wsfuzz_endpoint endpoint = CoreWith(0);
    edit(endpoint);
    return MistakeInTable(&endpoint);
  };
  EXPECT_EQ(
      mistake([](wsfuzz_endpoint& table) { table.version = 7; }),
      "is for version 7 of the endpoint interface, but this is version 1");
  EXPECT_EQ(mistake([](wsfuzz_endpoint& table) { table.send = nullptr; }),
            "lacks the entry `send`");
  EXPECT_EQ(mistake([](wsfuzz_endpoint& table) { table.traits = 1 << 20; }),
            "declares an unknown trait");
  EXPECT_NE(mistake([](wsfuzz_endpoint& table) { table.size = 8; }), "");
  EXPECT_NE(MistakeInTable(nullptr), "");
}

TEST(Adapter, ForAnotherEngineOrSanitizerIsRefused) {
  const std::string own = __has_feature(memory_sanitizer) ? "__msan_init " : "";
  EXPECT_EQ(MistakeInBuild(own), "");
  EXPECT_EQ(MistakeInBuild(own + "__sanitizer_cov_8bit_counters_init").empty(),
            !WSFUZZ_ENGINE_AFL);
  EXPECT_EQ(MistakeInBuild(own + "__afl_area_ptr").empty(),
            !!WSFUZZ_ENGINE_AFL);
  EXPECT_NE(MistakeInBuild(own.empty() ? "__msan_init" : "__asan_init"), "");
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
    Examine({&endpoint}, ScenarioOf("recv 81"));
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

TEST(Waivers, NameAnIdASignatureOrAllThatIsStrict) {
  const Waivers waivers = ReadWaivers(
      "\xef\xbb\xbf# ours\r\n\r\n f-09 : old peers: see #4\r\n"
      "M-08  wrongly accepted in text:\tchecked above us\n"
      "heap-use-after-free in f: being mended\nstrict: later",
      "w");
  ASSERT_EQ(waivers.mistakes, "");
  const auto reason = [&](std::string_view signature,
                          Ground ground = Ground::kMust) {
    const Waiver* waiver = waivers.Find(signature, ground);
    return waiver ? waiver->reason : "";
  };
  EXPECT_EQ(reason("F-09 wrongly accepted"), "old peers: see #4");
  EXPECT_EQ(reason("M-08 wrongly accepted in text"), "checked above us");
  EXPECT_EQ(reason("M-08 wrongly accepted in a close reason"), "");
  EXPECT_EQ(reason("heap-use-after-free in f"), "being mended");
  EXPECT_EQ(reason("X-05 second Close", Ground::kStrict), "later");
}

TEST(Waivers, EachMistakeHasItsLine) {
  EXPECT_EQ(
      ReadWaivers("F-09\n\nF-99: why\n: why\nF-07: fine\nF09: why", "w")
          .mistakes,
      "w:1: a waiver needs a reason, as in `F-09: our peers send long forms`\n"
      "w:3: \"F-99\" is no property's ID\n"
      "w:4: expected an ID or a signature before `:`\n"
      "w:6: \"F09\" is no property's ID\n");
}

TEST(Waivers, WhatCanMatchNothingOpensWithAWarning) {
  const Waivers waivers = ReadWaivers(
      "F-01 F-09: ok\nF-01 , f-09: ok\nstrict F-09: ok\n# a\rF-07: ok\n"
      "F-07 wrongly accepted: ok\r\n",
      "w");
  EXPECT_EQ(waivers.mistakes, "");
  EXPECT_EQ(waivers.warnings,
            "w:1: warning: this can match nothing: give each ID a line of its "
            "own\n"
            "w:2: warning: this can match nothing: give each ID a line of its "
            "own\n"
            "w:3: warning: this can match nothing: `strict` stands alone "
            "before the colon\n"
            "w:4: warning: a CR alone does not end a line where others end in "
            "LF\n");
}

TEST(Waivers, LinesMayEndInCrAlone) {
  const Waivers waivers = ReadWaivers("# ours\rF-07: a\rF-08\rF-09: b\r", "w");
  EXPECT_EQ(waivers.mistakes, "");
  EXPECT_TRUE(waivers.warnings.starts_with("w:3: warning: a waiver needs"));
  ASSERT_EQ(waivers.entries.size(), 2U);
  EXPECT_EQ(waivers.entries[1].reason, "b");
  EXPECT_EQ(waivers.entries[1].place, "w:4");
}

}  // namespace
}  // namespace wsfuzz
