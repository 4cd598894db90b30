#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

using RegressTest = ScenarioCommandTest;

TEST_F(RegressTest, StoresEachScenarioOnceAndOverwritesNone) {
  const std::string stem = "s/server/regression-F-07-wrongly-accepted";
  Write("crash-1", EngineForm("recv ping\nrecv text rsv3 \"hello\""));
  const Ended ended = Wsfuzz({"regress", kRsv3, "crash-1", "--seeds=s"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_TRUE(Has(ended.output, "Stored as " + stem + ".ws.\nIt still fails"));
  const std::string seed = Read(stem + ".ws");
  EXPECT_TRUE(seed.starts_with("# F-07"));
  EXPECT_EQ(StepsIn(stem + ".ws"), "role server\nrecv text rsv3\n");
  EXPECT_EQ(
      Wsfuzz({"regress", kRsv3, "crash-1", "--seeds=s", "--json"}).json(),
      Json({{"seed", stem + ".ws"}, {"new", false}, {"reproduces", true}}));

  // The core has no such fault, so the name comes from the comments.
  Write("b.ws",
        "\ufeff# Why.\r\n# Signature: F-07 wrongly accepted\r\n"
        "# Replay:    wsfuzz replay b.ws\r\nrecv ping rsv3");
  EXPECT_EQ(Wsfuzz({"regress", "b.ws", "--seeds=s"}).status, 0);
  EXPECT_EQ(Read(stem + "-2.ws"),
            "# Why.\n# Signature: F-07 wrongly accepted\n"
            "role server\nrecv ping rsv3\n");
  EXPECT_EQ(Read(stem + ".ws"), seed);
}

TEST_F(RegressTest, RefusesWhatCouldBeNoSeed) {
  Write("long.ws", "recv binary 00*18000000");
  Write("crash-1", EngineForm("recv text"));
  EXPECT_TRUE(Has(Wsfuzz({"regress", "long.ws", "--seeds=s"}).errors,
                  "minimize it first"));
  EXPECT_TRUE(
      Has(Wsfuzz({"regress", "crash-1", "--seeds=s"}).errors, "targets tried"));
  EXPECT_FALSE(std::filesystem::exists("s"));
}

TEST_F(RegressTest, PrintsCasesThatPassOnTheCoreForEveryTarget) {
  std::string source;
  for (const char* text :
       {"# A comment that ends in \\\nrole client\nroom 3\nalign 5\nlimit 300\n"
        "wire text more e282\nread 1*3\nrecv ping 61\nsend cont\nrecv cont ac\n"
        "send binary more 00*200\nsend close 1000 61\nrecv binary 00*301\neof",
        "target pair\nclient send ping 61\nserver read 2*2\nserver send text "
        "62\n"
        "client send close",
        "target decoder\nrecv binary 01*130\nrecv pong\nrecv text length 9 61",
        "target encoder\nroom 2\nwire text 61\nwire opcode 3\n"
        "wire binary length 9223372036854775808",
        "target utf8\nrecv 61 e2\nrecv 82 61",
        "target mask\nrecv 00*70\nrecv 01"}) {
    Write("a.ws", text);
    const Ended ended = Wsfuzz({"regress", "a.ws", "--seeds=s", "--gtest"});
    ASSERT_EQ(ended.status, 0) << ended.errors;
    source += ended.output;
  }
  EXPECT_TRUE(Has(source, "\"byte 10: text e282ac\""));
  EXPECT_TRUE(Has(source, "fail 1009 X-04"));
  Write("cases.cc", source);
  ASSERT_EQ(RunToEnd({{WSFUZZ_COMPILER, "-std=c++20", "-Wall", "-Wextra",
                       "-Werror", "-I", InCheckout("core/include"), "cases.cc",
                       WSFUZZ_CORE_LIBRARY, WSFUZZ_GTEST_MAIN_LIBRARY,
                       WSFUZZ_GTEST_LIBRARY, "-pthread", "-o", "cases"}}),
            absl::OkStatus());
  EXPECT_EQ(
      RunToEnd({{"./cases", "--gtest_brief=1", "--gtest_output=json:r.json"}}),
      absl::OkStatus());
  EXPECT_EQ(Json::parse(Read("r.json"))["tests"], 6);
}

}  // namespace
}  // namespace wsfuzz
