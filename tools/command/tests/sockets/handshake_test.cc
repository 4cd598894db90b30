// The handshake of a running program.

#include "tools/command/tests/sockets/fixture.h"

namespace wsfuzz {
namespace {

using SocketHandshake = SocketFixture;

TEST_F(SocketHandshake, AServersFaultIsNamed) {
  const Words heads = {
      "handshake\nrecv ping\n", "head set \"Sec-WebSocket-Key: a\"\n",
      "head drop \"Upgrade\"\n", "head joined\nrecv text \"a\"\n"};
  const Ended lawful = CheckPlanted({}, heads);
  EXPECT_EQ(SignaturesIn(lawful), Signatures());
  for (const char* id : {"H-01", "H-02", "H-04", "H-11"}) {
    EXPECT_EQ(lawful.json()["verdicts"][id], "held") << id;
  }
  EXPECT_TRUE(lawful.json()["not_checked"].contains("H-13"));
  EXPECT_EQ(SignaturesIn(
                CheckPlanted({"takes-any-key", "drops-early-frames"}, heads)),
            (Signatures{"H-02 bad key accepted",
                        "H-11 frames lost or changed (strict only)"}));
}

TEST_F(SocketHandshake, AClientsFaultIsNamed) {
  const Words heads = {
      "role client\nhead set \"Sec-WebSocket-Accept: {accept-case}\"\n",
      "role client\nhead joined\nrecv text \"a\"\n"};
  const Ended lawful = CheckPlanted({"client"}, heads, {kClient, kBrisk});
  EXPECT_EQ(SignaturesIn(lawful), Signatures());
  for (const char* id : {"H-05", "H-06", "H-11"}) {
    EXPECT_EQ(lawful.json()["verdicts"][id], "held") << id;
  }
  EXPECT_EQ(SignaturesIn(CheckPlanted(
                {"client", "takes-any-accept-value", "drops-early-frames"},
                heads, {kClient, kBrisk})),
            (Signatures{"H-06 wrong accept value accepted",
                        "H-11 frames lost or changed"}));
}

TEST_F(SocketHandshake, CanBeLeftOut) {
  const Ended ended = CheckPlanted(
      {"takes-any-key"}, {"head set \"Sec-WebSocket-Key: a\"\nrecv ping\n"},
      {kServer, kBrisk, "--no-handshake"});
  EXPECT_EQ(SignaturesIn(ended), Signatures());
  EXPECT_TRUE(ended.json()["not_checked"].contains("H-02"));
  EXPECT_EQ(ended.json()["verdicts"]["C-04"], "held");
}

TEST_F(SocketHandshake, TheUsersLinesAreSentAndNotShown) {
  Write("key.ws", "head set \"Sec-WebSocket-Key: a\"\n");
  const Ended ended =
      Wsfuzz(Spawning({"replay", kServer, kBrisk, "--header=X-Token: 7",
                       "--protocol=chat", "key.ws"},
                      Planted({"guarded", "takes-any-key"})));
  EXPECT_EQ(ended.status, 1) << ended.errors;
  EXPECT_THAT(ended.output, testing::HasSubstr("bad key accepted"));
  EXPECT_THAT(ended.output, testing::Not(testing::HasSubstr("X-Token")));
}

TEST_F(SocketHandshake, NoHeadLeadsTheProgramElsewhere) {
  Write("request.ws", "head start \"GET http://127.0.0.1:0/ HTTP/1.1\"\n");
  Write("response.ws", "role client\nhead add \"Location: /\"\n");
  for (const Words& words :
       {Spawning({"replay", kServer, kBrisk, "request.ws"}, Planted({})),
        Spawning({"replay", kClient, kBrisk, "response.ws"},
                 Planted({"client"}))}) {
    EXPECT_THAT(
        Wsfuzz(words).output,
        testing::HasSubstr("could lead the program to another address"));
  }
}

}  // namespace
}  // namespace wsfuzz
