// Another library under `run` and the commands that follow it. wslay 1.1.1
// takes a Close of one byte, which only the strict reading forbids, and a
// reason that ends inside a character, which breaks a MUST.

#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class PeerTest : public CampaignFixture {
 protected:
  static constexpr char kWslay[] = "--impl=wslay";

  PeerTest() {
    WriteInput(".wsfuzz/corpus/server/strict", "recv ping\nrecv opcode 8 03");
    WriteInput("must", "recv ping\nrecv close 1000 \"abc\" c3");
  }
};

TEST_F(PeerTest, TheStrictReadingIsShownAndFailsOnlyOnRequest) {
  const Ended ended = Fuzz({kWslay, "--runs=0"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  const Json json = ended.json();
  EXPECT_EQ(json["verdicts"]["X-03"], "deviates");
  EXPECT_EQ(json["verdicts"]["B-01"], "not checked");
  EXPECT_FALSE(json["targets"].contains("mask"));
  ASSERT_THAT(Statuses(ended), ElementsAre("new"));
  EXPECT_EQ(json["findings"][0]["ground"], "strict");

  const std::string reproducer = json["findings"][0]["reproducer"];
  EXPECT_EQ(Wsfuzz({"replay", kWslay, reproducer}).status, 0);
  EXPECT_EQ(Wsfuzz({"replay", kWslay, "--strict", reproducer}).status, 1);
  EXPECT_EQ(Fuzz({kWslay, "--runs=0", "--strict"}).status, 1);

  ASSERT_EQ(Wsfuzz({"report", "-o", "page.html"}).status, 0);
  EXPECT_THAT(Read("page.html"),
              HasSubstr(R"("X-03" data-verdict="deviates")"));
  EXPECT_THAT(Read("page.html"),
              HasSubstr(R"("B-01" data-verdict="not checked")"));
}

TEST_F(PeerTest, AWaivedFindingIsNeitherFixedNorHeld) {
  std::filesystem::rename("must", ".wsfuzz/corpus/server/strict");
  ASSERT_EQ(Fuzz({kWslay, "server", "--runs=0"}).status, 1);

  Write("wsfuzz.waivers", "M-08: we never read it\nX-06: nor its echo\n");
  const Ended waived = Fuzz({kWslay, "server", "--runs=0"});
  EXPECT_EQ(waived.status, 0) << waived.errors;
  EXPECT_EQ(Statuses(waived).at(0), "known");
  EXPECT_EQ(waived.json()["verdicts"]["M-08"], "waived");

  std::filesystem::remove_all(".wsfuzz/findings");
  EXPECT_EQ(Fuzz({kWslay, "server", "--runs=0"}).json()["verdicts"]["M-08"],
            "waived");
}

TEST_F(PeerTest, MinimizeKeepsTheSignature) {
  const Ended ended =
      Wsfuzz({"minimize", kWslay, "--json", "must", "-o", "min.ws"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  EXPECT_EQ(ended.json()["signature"],
            "M-08 wrongly accepted in a close reason");
  EXPECT_EQ(ended.json()["wire_bytes"], 9);
}

TEST_F(PeerTest, WhatCannotBeDoneIsNamed) {
  Write("bad.waivers", "\nM-08\n");
  const std::pair<Words, const char*> calls[] = {
      {{kWslay, "mask"}, "lacks what target mask needs"},
      {{kWslay, "--sanitizer=memory"}, "--sanitizer address"},
      {{kWslay, "--waivers=bad.waivers"}, "bad.waivers:2:"},
      {{kWslay, "--waivers=absent"}, "absent: No such file"},
      {{"--impl=./.wsfuzz/"}, ".wsfuzz has no libfuzzer.so"}};
  for (const auto& [call, message] : calls) {
    const Ended ended = Fuzz(call);
    EXPECT_EQ(ended.status, 2);
    EXPECT_THAT(ended.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace wsfuzz
