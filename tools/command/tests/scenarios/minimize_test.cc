#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

class MinimizeTest : public ScenarioCommandTest {
 protected:
  static std::string InTraffic(std::string_view steps) {
    constexpr std::string_view kTraffic =
        "recv text more \"some\"\nwire ping 0102\nread 3\nrecv cont \"thing\"\n"
        "send binary 00ff*40\nrecv binary 0102030405*99 key 0a0b0c0d\n";
    return Cat("limit 70000\n", kTraffic, steps, "\n", kTraffic);
  }
};

TEST_F(MinimizeTest, WritesABugReportAndKeepsTheOriginal) {
  const std::string crash = EngineForm(InTraffic("recv close 3000 6162 ff 63"));
  Write("crash-1", crash);
  const Ended ended =
      Wsfuzz({"minimize", kReason, "crash-1", "-o", "min.ws", "--json"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.json(), Json::parse(R"({
    "id": "M-08", "signature": "M-08 wrongly accepted in a close reason",
    "target": "server", "wire_bytes": 9, "steps": 1, "reproducer": "min.ws"})"));
  EXPECT_EQ(StepsIn("min.ws"), "role server\nrecv close 3000 ff\n");
  for (const char* part :
       {"(RFC 6455, 8.1)", " at byte 9\n", "#   expected: fail 1007",
        "#   observed: close 3000 ff", "# Found in:  target server, mutant:",
        " replay --impl mutant:close-reason-unjudged min.ws\n"}) {
    EXPECT_TRUE(Has(Read("min.ws"), part));
  }
  EXPECT_EQ(Wsfuzz({"minimize", kReason, "crash-1", "-o", "./crash-1"}).status,
            2);
  EXPECT_EQ(Read("crash-1"), crash);
}

TEST_F(MinimizeTest, SaysWhatItTriedOfAnInputThatIsClean) {
  Write("crash-1", EngineForm("recv text rsv3"));
  const Ended ended = Wsfuzz({"minimize", "crash-1", "-o", "min.ws"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_TRUE(
      Has(ended.errors,
          "targets tried: server, client, pair, decoder, encoder, utf8, "
          "mask\n  build tried:   core with ASan and UBSan"));
  EXPECT_FALSE(std::filesystem::exists("min.ws"));
}

TEST_F(MinimizeTest, ShrinksACrash) {
  Write("a.ws", "recv ping 00\nsend close 1001 \"ab\"*62\neof\n");
  const Ended ended =
      Wsfuzz({"minimize", "--impl=mutant:close-reason-overflows-body", "a.ws",
              "-o", "min.ws", "--json"});
  EXPECT_TRUE(
      Has(ended.json()["signature"], "stack-buffer-overflow in SendClose"));
  EXPECT_EQ(StepsIn("min.ws"), "role server\nsend close 1000 \"a\"*124\n");
}

TEST_F(MinimizeTest, ShrinksAHang) {
  Write("a.ws", "target utf8\nrecv \"text\" e2\nrecv \"aaaa\"\n");
  const Ended ended =
      Wsfuzz({"minimize", "--impl=mutant:bad-continuation-loops-forever",
              "--timeout=0.2", "a.ws", "-o", "min.ws", "--json"});
  EXPECT_EQ(ended.json()["signature"], "timeout");
  EXPECT_EQ(ended.json()["wire_bytes"], 2);
}

}  // namespace
}  // namespace wsfuzz
