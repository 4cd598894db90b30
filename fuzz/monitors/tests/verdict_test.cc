#include "fuzz/monitors/verdict.h"

#include <gtest/gtest.h>

#include "fuzz/monitors/tests/made_trace.h"

namespace wsfuzz {
namespace {

TEST(Verdict, KeepsTheEarliestMomentAlone) {
  Verdict verdict;
  verdict.Add({Id::kF07, {5}, "later byte"});
  verdict.Add({Id::kDiff, {4, 1}, "call"});
  EXPECT_EQ(Signatures(verdict), "DIFF call");
  verdict.Add({Id::kX06, {4}, "byte before the call"});
  verdict.Add({Id::kF07, {4, 2}, "later call"});
  EXPECT_EQ(Signatures(verdict), "X-06 byte before the call");
}

TEST(Verdict, KeepsEachPropertysFirstWord) {
  Verdict verdict;
  verdict.Add({Id::kS05, {1}, "first"});
  verdict.Add({Id::kS05, {1}, "second"});
  EXPECT_EQ(Signatures(verdict), "S-05 first");
}

TEST(Verdict, RanksRulesInTheirOrderThenTheOthersThenTheCatchAlls) {
  Verdict verdict;
  for (size_t i = 0; i < kProperties.size(); ++i) {
    verdict.Add({static_cast<Id>(i)});
  }
  std::string ids;
  for (const Violation& violation : verdict.violations()) {
    ids += violation.Signature();
  }
  EXPECT_EQ(verdict.violations().size(), kProperties.size());
  EXPECT_TRUE(ids.starts_with(
      "H-13 H-05 H-12 H-10 H-01 H-03 H-02 H-06 H-07 H-08 H-04 H-09 H-11 "
      "D-01 D-02 D-03 D-04 D-13 D-10 D-09 D-11 D-06 D-12 D-07 D-08 D-05 "
      "F-07 F-08 C-03 F-03 F-04 M-02 X-02 C-02 X-03 "
      "F-10 F-09 X-04 M-07 M-08 "))
      << ids;
  EXPECT_TRUE(ids.ends_with("M-04 X-06 C-07 DIFF ")) << ids;
}

TEST(Verdict, SaysWhatWasExpectedAndWhatHappened) {
  const Verdict verdict =
      OfConnection("recv ping 61", "byte 7 ping 61; sent 8a00");
  ASSERT_EQ(Signatures(verdict), "C-05 wrong payload");
  const Violation& violation = verdict.violations()[0];
  EXPECT_EQ(
      violation.Detail(),
      R"(wrong payload at byte 7: expected a Pong of "a"; observed a Pong of "")");
  EXPECT_EQ(violation.Explanation(),
            "C-05 " + std::string(PropertyOf(Id::kC05).name) +
                R"( (RFC 6455, 5.5.3): wrong payload at byte 7
  expected: a Pong of "a"
  observed: a Pong of ""
)");
}

}  // namespace
}  // namespace wsfuzz
