#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

using ReplayTest = ScenarioCommandTest;

TEST_F(ReplayTest, JsonHoldsTheWholeTrace) {
  Write("a.ws", "recv text \"hi\"\nsend cont\nrecv text form 16\n");
  const Ended ended = Wsfuzz({"replay", "a.ws", "--json"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.json(), Json::parse(R"({
    "state": "closed",
    "events": [{"type": "text", "data": "6869"}, {"type": "refused"},
               {"type": "fail", "code": 1002, "rule": "F-09"}],
    "sent": [{"opcode": 8, "fin": true, "masked": false, "data": "03ea"}],
    "violations": [], "file": "a.ws", "form": "text", "target": "server"})"));
}

TEST_F(ReplayTest, MarksCutsTheOffendingByteAndTheViolation) {
  Write("a.ws", "role client\nwire close 1000 ff\nread 1*2\n");
  const Ended ended = Wsfuzz({"replay", kReason, "a.ws"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_TRUE(Has(ended.output, "a.ws: text form, target client\n"));
  EXPECT_TRUE(Has(ended.output,
                  "<- close, 3 bytes, unmasked; cut after byte 1, 2\n"
                  "                       88 03 03 e8 ff\n"
                  "                                   ^^ byte 5 breaks M-08"));
  EXPECT_TRUE(Has(ended.output, "  byte 5            !! the violation\n"));
  EXPECT_TRUE(Has(ended.output, "Violation: M-08"));
}

TEST_F(ReplayTest, AMistakeNamesItsLineAndStopsNoOtherFile) {
  Write("in/a.ws", "# fine\r\nrecv 8\r\n");
  Write("in/b.ws", "recv text rsv3\n");
  Write("in/README.md", "no scenario");
  const Ended ended = Wsfuzz({"replay", kRsv3, "--json", "missing.ws", "in"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_TRUE(Has(ended.errors, "missing.ws: No such file"));
  EXPECT_TRUE(Has(ended.errors, "in/a.ws:2: odd number of hex digits"));
  EXPECT_EQ(ended.json()["violations"][0]["id"], "F-07");
}

TEST_F(ReplayTest, FindsTheTargetThatACrashFileDoesNotName) {
  Write("crash-1", EngineForm("target mask\nrecv 8803 03e8ff"));
  const Ended ended = Wsfuzz({"replay", kReason, "--json", "crash-1"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_EQ(ended.json()["target"], "client");
  EXPECT_EQ(ended.json()["form"], "engine");
}

}  // namespace
}  // namespace wsfuzz
