// The other subcommands, on a URL.

#include "tools/command/tests/sockets/fixture.h"

namespace wsfuzz {
namespace {

using SocketWorkflow = SocketFixture;

TEST_F(SocketWorkflow, AFindingIsMinimizedSortedAndKept) {
  const Words faulty = Planted({"takes-any-pong"});
  Write("found/a.ws",
        "recv text \"abc\"\nrecv pong unmasked \"def\"\nrecv ping\n");
  Write("found/b.ws", "recv text \"abc\"\n");
  const Ended minimized =
      Wsfuzz(Spawning({"minimize", kServer, kBrisk, "--header=X-Token: secret",
                       "found/a.ws", "-o", "least.ws"},
                      faulty));
  ASSERT_EQ(minimized.status, 0) << minimized.errors;
  EXPECT_THAT(Read("least.ws"), testing::EndsWith("\nrecv pong unmasked\n"));
  EXPECT_THAT(Read("least.ws"), testing::Not(testing::HasSubstr("secret")));
  // The command to paste has the file ahead of the program's arguments.
  EXPECT_THAT(minimized.output,
              testing::HasSubstr("100ms least.ws --spawn -- "));

  const Ended sorted =
      Wsfuzz(Spawning({"triage", kServer, kBrisk, "--json", "found"}, faulty));
  EXPECT_EQ(SignaturesIn(sorted), Signatures{"M-02 wrongly accepted"});
  EXPECT_EQ(sorted.json()["not_reproduced"], Json{"found/b.ws"});

  ASSERT_EQ(
      Wsfuzz(Spawning({"regress", kServer, kBrisk, "least.ws"}, faulty)).status,
      0);
  const Words check = {"check", kServer, kBrisk, "--seeds=regressions"};
  EXPECT_EQ(Wsfuzz(Spawning(check, Planted({}))).status, 0);
  EXPECT_EQ(Wsfuzz(Spawning(check, faulty)).status, 1);
  Write("wsfuzz.waivers", "M-02: behind a proxy\n");
  EXPECT_EQ(Wsfuzz(Spawning(check, faulty)).status, 0);
}

TEST_F(SocketWorkflow, RunsFindFaultsAndTheReportComparesThem) {
  const auto run = [](const char* habit) {
    return Wsfuzz(
        Spawning(RunWith({kServer, kBrisk, "--runs=5000"}), Planted({habit})));
  };
  EXPECT_EQ(SignaturesIn(run("ignores-pings")),
            Signatures{"C-04 not answered"});
  WriteInput(".wsfuzz/corpus/server/a", "recv binary \"ab!c\"\n");
  const Ended crashed = run("crashes");
  EXPECT_EQ(SignaturesIn(crashed), Signatures{"exit"});
  const std::string reproducer = crashed.json()["findings"][0]["reproducer"];
  EXPECT_THAT(Read(reproducer), testing::AllOf(testing::HasSubstr("last words"),
                                               testing::EndsWith(kTrigger)));

  ASSERT_EQ(Wsfuzz({"report", "-o", "page.html"}).status, 0);
  EXPECT_THAT(Read("page.html"),
              testing::ContainsRegex(
                  "<td><b>C-04</b>[^<]*</td><td><span[^>]*>[^<]*</span></td>"
                  "<td><a href=\"#finding-[^>]*><span[^>]*>broken<"));
}

TEST_F(SocketWorkflow, APreloadAddsTheProgramsOwnCoverage) {
  WriteInput(".wsfuzz/corpus/server/a", "recv text \"a\"\nrecv close 1000\n");
  const auto features = [](Words flags, const Words& command) -> uint64_t {
    flags.insert(flags.end(), {kServer, "--runs=0"});
    const Ended ended = Wsfuzz(Spawning(RunWith(flags), command));
    EXPECT_EQ(ended.status, 0) << ended.errors;
    return ended.json()["targets"]["server"]["coverage"]["libfuzzer"];
  };
  const uint64_t without = features({}, Planted({}));
  EXPECT_GT(features({"--instrument"}, Planted({})), without + 50);
  EXPECT_GT(
      features({"--instrument"}, {"node", Program("ws_server.js"), "{port}"}),
      without + 50);
}

}  // namespace
}  // namespace wsfuzz
