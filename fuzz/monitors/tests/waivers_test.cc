#include "fuzz/monitors/waivers.h"

#include <gtest/gtest.h>

namespace wsfuzz {
namespace {

TEST(Waivers, NameAnIdASignatureOrAllThatIsStrict) {
  const Waivers waivers = ReadWaivers(
      "\xef\xbb\xbf# ours\r\n\r\n f-09 : old peers: see #4\r\n"
      "M-08  wrongly accepted in text:\tchecked above us\n"
      "heap-use-after-free in f: being mended\nstrict: later",
      "w");
  ASSERT_EQ(waivers.mistakes, "");
  const auto reason = [&](std::string_view signature,
                          RequirementLevel level = RequirementLevel::kMust) {
    const Waiver* waiver = waivers.Find(signature, level);
    return waiver ? waiver->reason : "";
  };
  EXPECT_EQ(reason("F-09 wrongly accepted"), "old peers: see #4");
  EXPECT_EQ(reason("M-08 wrongly accepted in text"), "checked above us");
  EXPECT_EQ(reason("M-08 wrongly accepted in a close reason"), "");
  EXPECT_EQ(reason("heap-use-after-free in f"), "being mended");
  EXPECT_EQ(reason("X-05 second Close", RequirementLevel::kStrict), "later");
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
