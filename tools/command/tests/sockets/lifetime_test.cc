// Programs that crash, hang or never stop, and a command that is killed.

#include <csignal>
#include <sstream>

#include "tools/command/tests/sockets/fixture.h"

namespace wsfuzz {
namespace {

class SocketLifetime : public SocketFixture {
 protected:
  static Ended ReplayTrigger(const char* habit) {
    Write("trigger.ws", kTrigger);
    return Wsfuzz(
        Spawning({"replay", kServer, kBrisk, "--timeout=0.3", "trigger.ws"},
                 Planted({habit})));
  }

  // Of planted.py with the habit `has-a-child`, and of that child.
  static size_t CountSurvivors() {
    std::istringstream ids(Read("ids"));
    size_t count = 0;
    for (pid_t id = 0; ids >> id;) count += exists(Path(Cat("/proc/", id)));
    return count;
  }
};

TEST_F(SocketLifetime, ACrashIsAFindingAndTheProgramIsStartedAgain) {
  const Ended ended =
      CheckPlanted({"crashes"}, {"recv text\n", kTrigger, "recv ping \"a\"\n"});
  EXPECT_EQ(SignaturesIn(ended), Signatures{"exit"});
  EXPECT_EQ(ended.json()["findings"][0]["reproducer"], "cases/1.ws");
  EXPECT_EQ(ended.json()["verdicts"]["C-05"], "held");
  EXPECT_THAT(ReplayTrigger("crashes").output,
              testing::AllOf(testing::HasSubstr("ended by signal 6"),
                             testing::HasSubstr("the \\x1b[31mlast words")));
}

TEST_F(SocketLifetime, ACrashOfAClientIsAFinding) {
  EXPECT_EQ(SignaturesIn(CheckPlanted({"client", "crashes"},
                                      {Cat("role client\n", kTrigger)},
                                      {kClient, kBrisk})),
            Signatures{"exit"});
}

TEST_F(SocketLifetime, ACrashOfAServerThatWasNotSpawnedEndsTheCheck) {
  const Unspawned server = StartPlanted({"crashes"});
  Write("cases/1.ws", kTrigger);
  Write("cases/2.ws", "recv text\n");
  const Ended ended =
      Wsfuzz({"check", server.flag(), kBrisk, "--json", "--seeds=cases"});
  EXPECT_EQ(SignaturesIn(ended), Signatures{"exit"});
  EXPECT_EQ(ended.json()["stopped_at_exit"], true);
}

TEST_F(SocketLifetime, AHangIsAFinding) {
  EXPECT_THAT(ReplayTrigger("spins").output,
              testing::HasSubstr("Violation: timeout"));
  EXPECT_THAT(ReplayTrigger("blocks").output,
              testing::AllOf(testing::HasSubstr("Violation: timeout"),
                             testing::HasSubstr("going to sleep")));
}

TEST_F(SocketLifetime, AnEndlessStreamASlowOneAndAResetAllEnd) {
  const Ended flooded = ReplayTrigger("floods");
  EXPECT_LT(flooded.status, 2);
  EXPECT_THAT(flooded.errors, testing::HasSubstr("sends without end"));
  EXPECT_THAT(ReplayTrigger("trickles").output,
              testing::HasSubstr("frame sent in part"));
  EXPECT_THAT(ReplayTrigger("resets").output,
              testing::HasSubstr("observed: state closed"));
}

TEST_F(SocketLifetime, NothingOutlivesTheCommand) {
  EXPECT_EQ(CheckPlanted({"has-a-child"}, {kTrigger}).status, 0);
  EXPECT_EQ(CountSurvivors(), 0U);

  std::filesystem::remove("ids");
  Running running(
      Spawning({"check", kServer}, Planted({"has-a-child", "mute"})));
  ASSERT_TRUE(Eventually([] { return exists(Path("ids")); }));
  EXPECT_EQ(CountSurvivors(), 2U);
  running.child().Signal(SIGKILL);
  EXPECT_TRUE(Eventually([] { return CountSurvivors() == 0; }));
}

}  // namespace
}  // namespace wsfuzz
