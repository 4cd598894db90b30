#include "fuzz/ipc/result.h"

#include <gtest/gtest.h>

#include "fuzz/trace/difference.h"

namespace wsfuzz {
namespace {

TEST(Result, SurvivesEncoding) {
  Trace trace;
  trace.Add({Event::kBinary, {8}}, Bytes{0, 0xff});
  trace.Add({Event::kFail, {9}, 1002, Id::kF07});
  trace.Add({Event::kSent, {9}}, Bytes{0x88, 0});
  trace.Add({.event = Event::kState, .at = {9}, .state = State::kClosed});
  const Result result{
      .violations = {{Id::kF07, {70000, 2}, "clause", "expected", "observed"},
                     {Id::kDiff}},
      .traces = {trace, {}, trace},
      .timeline = "timeline\n",
      .comparison = "comparison\n",
      .waivers = {.entries = {{"F-09", "reason"}}}};
  const Result decoded = DecodeResult(EncodeResult(result));
  ASSERT_EQ(decoded.violations.size(), 2U);
  EXPECT_EQ(decoded.violations[0].Explanation(),
            result.violations[0].Explanation());
  EXPECT_EQ(decoded.violations[0].at, result.violations[0].at);
  EXPECT_EQ(decoded.violations[1].id, Id::kDiff);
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
