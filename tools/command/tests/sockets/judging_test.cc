// What is and is not held against a running program.

#include "tools/command/tests/sockets/fixture.h"

namespace wsfuzz {
namespace {

class SocketJudging : public SocketFixture {
 protected:
  // Each kind of answer that a program owes, and an echo that it does not.
  const Words conversations_ = {
      "recv text \"a\"\nrecv ping \"b\"\nrecv close 1000\n",
      "recv binary rsv1\n", "wire text \"a\"\nrecv close 1000\nrecv ping\n"};
};

TEST_F(SocketJudging, TheSuiteFindsWhatTheSeedsPassAndNothingElse) {
  const Ended ended =
      Wsfuzz(Spawning({"check", kServer, kBrisk, "--json", "--limit=300"},
                      Planted({"takes-any-pong", "limited"})));
  EXPECT_EQ(ended.status, 1);
  EXPECT_EQ(SignaturesIn(ended), Signatures{"M-02 wrongly accepted"});
  const Json json = ended.json();
  for (const char* id : {"F-05", "C-07", "M-08", "X-04"}) {
    EXPECT_EQ(json["verdicts"][id], "held") << id;
  }
  const std::string reproducer = json["findings"][0]["reproducer"];
  EXPECT_THAT(Read(reproducer), testing::HasSubstr("recv pong unmasked"));
}

TEST_F(SocketJudging, AnAnswerFromATimerIsNotMissing) {
  const Ended ended = CheckPlanted({"late"}, conversations_, {kServer});
  EXPECT_EQ(SignaturesIn(ended), Signatures());
  for (const char* id : {"F-01", "C-04", "F-07", "S-05"}) {
    EXPECT_EQ(ended.json()["verdicts"][id], "held") << id;
  }
}

TEST_F(SocketJudging, AnAnswerThatNeverComesIsMissing) {
  EXPECT_EQ(SignaturesIn(CheckPlanted({"ignores-pings"}, conversations_)),
            Signatures{"C-04 not answered"});
}

TEST_F(SocketJudging, AProgramThatIsNotWatchedIsWaitedFor) {
  EXPECT_EQ(SignaturesIn(CheckPlanted({"ignores-pings"}, conversations_,
                                      {kServer, "--no-watch"})),
            Signatures{"C-04 not answered"});
}

TEST_F(SocketJudging, CutsAreForcedOnAServerThatWasNotSpawned) {
  const Unspawned server = StartPlanted({"needs-whole-headers"});
  Write("whole.ws", "recv text \"a\"\n");
  const Ended ended = Wsfuzz({"replay", server.flag(), kBrisk, "whole.ws"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  EXPECT_THAT(ended.output, testing::HasSubstr("C-07 depends on the cuts"));
}

TEST_F(SocketJudging, SaysWhichCutsItDidNotMake) {
  Write("many.ws", "wire binary 00*1000\nread 1*1000\n");
  EXPECT_THAT(
      Wsfuzz(Spawning({"replay", kServer, kBrisk, "many.ws"}, Planted({})))
          .output,
      testing::HasSubstr("Not played: `the later cuts`"));
}

TEST_F(SocketJudging, SurroundingsAreLeftOut) {
  Write("two.ws", "recv text \"a\"\nreopen\nrecv ping\n");
  const Ended ended =
      Wsfuzz(Spawning({"replay", kServer, kBrisk, "two.ws"}, Planted({})));
  EXPECT_EQ(ended.status, 0) << ended.errors;
  EXPECT_THAT(ended.output, testing::HasSubstr("played on one connection"));
}

TEST_F(SocketJudging, AGreetingIsNoEcho) {
  const Ended ended = CheckPlanted({"greets"}, conversations_);
  EXPECT_EQ(SignaturesIn(ended), Signatures());
  EXPECT_EQ(ended.json()["verdicts"]["F-05"], "held");
}

TEST_F(SocketJudging, WithoutEchoesOnlyTheRestIsChecked) {
  for (const char* habit : {"silent", "ticks", "picky"}) {
    SCOPED_TRACE(habit);
    Words scenarios = conversations_;
    scenarios.emplace_back("recv ping\n");
    const Ended ended = CheckPlanted({habit, "ignores-pings"}, scenarios);
    EXPECT_EQ(SignaturesIn(ended), Signatures{"C-04 not answered"});
    EXPECT_EQ(ended.json()["not_checked"]["F-05"], "it does not echo");
    EXPECT_EQ(ended.json()["verdicts"]["F-07"], "held");
  }
}

TEST_F(SocketJudging, ALimitCountsOnlyWhenItIsGiven) {
  const Words large = {"recv binary 00*301\n"};
  const Ended unknown = CheckPlanted({"limited"}, large);
  EXPECT_EQ(SignaturesIn(unknown), Signatures());
  EXPECT_THAT(unknown.errors, testing::HasSubstr("no --limit is given"));
  EXPECT_EQ(
      SignaturesIn(CheckPlanted({}, large, {kServer, kBrisk, "--limit=300"})),
      Signatures{"X-04 wrongly accepted"});
}

TEST_F(SocketJudging, AGuardAgainstFloodsBreaksNoRule) {
  const Ended ended = CheckPlanted({"rations"}, {"recv 898000000000*61\n"});
  EXPECT_EQ(SignaturesIn(ended), Signatures());
  EXPECT_THAT(ended.errors, testing::HasSubstr("may limit how many frames"));
}

TEST_F(SocketJudging, AClientThatConnectsOnceIsStartedAgain) {
  const Ended ended = CheckPlanted({"client", "takes-any-pong"},
                                   {"role client\nrecv text \"a\"\n",
                                    "role client\nrecv pong key 01020304\n"},
                                   {kClient, kBrisk});
  EXPECT_EQ(SignaturesIn(ended), Signatures{"X-02 wrongly accepted"});
  EXPECT_EQ(ended.json()["verdicts"]["F-05"], "held");
}

}  // namespace
}  // namespace wsfuzz
