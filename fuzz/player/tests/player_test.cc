// What the player answers with: the timeline and the encoded result.

#include <gtest/gtest.h>

#include "fuzz/endpoints/trace_difference.h"
#include "fuzz/player/result.h"
#include "fuzz/player/timeline.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/targets/examine.h"

namespace wsfuzz {
namespace {

Side Played(std::string_view scenario) {
  return Examine({wsfuzz_get_endpoint()}, ScenarioOf(scenario)).sides.at(0);
}

TEST(Timeline, ShowsCausesEffectsAndTheOffendingByte) {
  const Side side = Played(
      "role client; keys 00000000; recv ping 61; send cont; recv text 62 ff; "
      "recv 00");
  EXPECT_EQ("\n" + Timeline(side, std::nullopt), R"(
  bytes 1-3         <- ping, 1 byte, unmasked: "a"
  byte 3             = ping "a"
  byte 3            -> sent pong, 1 byte, key 00000000: "a"
  call 1               send cont
                     = refused
  bytes 4-7         <- text, 2 bytes, unmasked
                       81 02 62 ff
                                ^^ byte 7 breaks M-08: no UTF-8 continues with this byte
  byte 7             = fail 1007 (M-08)
  byte 7            -> sent close, 2 bytes, key 00000000: 1007
  byte 7             = state closed
  byte 8            <- 00
)");
}

TEST(Timeline, OfALongRunKeepsTheStartAndTheFocus) {
  const std::string text =
      Timeline(Played("role client; recv 8100*1000"), Moment{1000});
  EXPECT_LT(Split(text, '\n').size(), 130U);
  EXPECT_NE(text.find("bytes 1-2 "), std::string::npos);
  EXPECT_NE(text.find("byte 1000 "), std::string::npos);
  EXPECT_NE(text.find("more lines"), std::string::npos);
}

TEST(Result, SurvivesEncoding) {
  const Result result{
      .objections = {{Id::kF07, {70000, 2}, "clause", "expected", "observed"},
                     {Id::kDiff}},
      .traces = {Played("recv binary 00ff; send cont; recv c1").trace,
                 {},
                 Played("recv close 1000 61").trace},
      .timeline = "timeline\n",
      .comparison = "comparison\n",
      .waivers = {.entries = {{"F-09", "reason"}}}};
  const Result decoded = DecodeResult(EncodeResult(result));
  ASSERT_EQ(decoded.objections.size(), 2U);
  EXPECT_EQ(decoded.objections[0].Explanation(),
            result.objections[0].Explanation());
  EXPECT_EQ(decoded.objections[0].at, result.objections[0].at);
  EXPECT_EQ(decoded.objections[1].id, Id::kDiff);
  ASSERT_EQ(decoded.traces.size(), 3U);
  for (size_t i = 0; i < decoded.traces.size(); ++i) {
    EXPECT_FALSE(FirstDifference(decoded.traces[i], result.traces[i])) << i;
    EXPECT_EQ(decoded.traces[i].final_state(), result.traces[i].final_state());
  }
  EXPECT_EQ(decoded.timeline, result.timeline);
  EXPECT_EQ(decoded.comparison, result.comparison);
  ASSERT_EQ(decoded.waivers.entries.size(), 1U);
  EXPECT_EQ(decoded.waivers.entries[0].reason, "reason");
}

}  // namespace
}  // namespace wsfuzz
