#include <string>
#include <string_view>
#include <utility>

#include "client.h"
#include "gtest/gtest.h"

namespace wsfuzz::echo {
namespace {

class EchoTest : public testing::Test {
 protected:
  EchoTest() { client.Open(); }

  // All that a new connection gets for `bytes`, until the server ends TCP.
  std::string AnswerTo(std::string_view bytes) {
    Client other(server);
    other.Open();
    other.Send(bytes);
    return other.ReadToEnd();
  }

  RunningServer server;
  Client client{server};
};

TEST_F(EchoTest, EchoesEachLengthFormUpToTheLimit) {
  const size_t sizes[] = {0, 1, 125, 126, 65535, 65536, 16 * kMiB};
  for (const size_t size : sizes) {
    EXPECT_TRUE(client.Echoes(Pattern(size), kText)) << size;
    EXPECT_TRUE(client.Echoes(Pattern(size), kBinary)) << size;
  }
}

TEST_F(EchoTest, JoinsTheLargestMessageFromTinyFragmentsInChops) {
  const std::string message = Pattern(16 * kMiB);
  std::string sent = ClientFrame(kText - kFin, "");
  for (size_t at = 0; at < message.size(); at += 64) {
    sent += ClientFrame(0, message.substr(at, 64));
  }
  client.SendInChops(sent + ClientFrame(kFin, ""), 997);
  EXPECT_TRUE(client.Gets(ServerFrame(kText, message)));
}

TEST_F(EchoTest, AnswersAPingInsideACharacterByteByByte) {
  client.SendInChops(ClientFrame(kText - kFin, "\xe2\x82") +
                         ClientFrame(kPong, "unasked") +
                         ClientFrame(kPing, Pattern(125)),
                     1);
  EXPECT_TRUE(client.Gets(ServerFrame(kPong, Pattern(125))));
  client.SendInChops(ClientFrame(kFin, "\xac"), 1);
  EXPECT_TRUE(client.Gets(ServerFrame(kText, "€")));
}

TEST_F(EchoTest, AnswersABurstInOrder) {
  std::string sent;
  std::string expected;
  for (int i = 0; i < 1000; ++i) {
    const std::string number = std::to_string(i);
    sent += ClientFrame(kPing, number) + ClientFrame(kText, number);
    expected += ServerFrame(kPong, number) + ServerFrame(kText, number);
  }
  client.Send(sent);
  EXPECT_TRUE(client.Gets(expected));
}

TEST_F(EchoTest, EchoesWhatCameBeforeABadFrameAndNothingAfter) {
  const std::pair<std::string, uint16_t> cases[] = {
      {ClientFrame(kText | 0x40, "reserved bit"), 1002},
      {ClientFrame(kFin | 0x3, "reserved opcode"), 1002},
      {ClientFrame(kFin, "continues nothing"), 1002},
      {ClientFrame(kText - kFin, "unfinished"), 1002},
      {ClientFrame(kPing - kFin, "fragmented"), 1002},
      {ClientFrame(kPing, Pattern(126)), 1002},
      {ServerFrame(kText, "unmasked"), 1002},
      {ClientFrame(kClose, "1"), 1002},
      {ClientFrame(kClose, Code(1005)), 1002},
      {ClientFrame(kClose, Code(1000) + "\xff"), 1007},
      {ClientFrame(kText, "cut short \xe2\x82"), 1007},
  };
  for (const auto& [bad, code] : cases) {
    EXPECT_EQ(AnswerTo(ClientFrame(kText, "before") + bad +
                       ClientFrame(kText, "after") + ClientFrame(kPing, "")),
              ServerFrame(kText, "before") + ServerFrame(kClose, Code(code)))
        << testing::PrintToString(bad);
  }
}

TEST_F(EchoTest, FailsBadTextWithoutWaitingForTheRestOfItsFrame) {
  const std::string frame = ClientFrame(kText, "ok\xf4\x90 and so on");
  EXPECT_EQ(AnswerTo(frame.substr(0, 6 + 4)), ServerFrame(kClose, Code(1007)));
}

// A server that closed without reading on would reset this sender.
TEST_F(EchoTest, RefusesOneByteTooManyAndLetsTheSenderFinish) {
  EXPECT_EQ(AnswerTo(ClientFrame(kBinary, Pattern(16 * kMiB + 1))),
            ServerFrame(kClose, Code(1009)));
}

TEST_F(EchoTest, AnswersOneCloseAndEndsTcpFirst) {
  EXPECT_EQ(AnswerTo(ClientFrame(kClose, "")), ServerFrame(kClose, ""));
  EXPECT_EQ(AnswerTo(ClientFrame(kText - kFin, "never ") +
                     ClientFrame(kClose, Code(4000) + "bye") +
                     ClientFrame(kFin, "whole") + ClientFrame(kClose, "")),
            ServerFrame(kClose, Code(4000)));
}

TEST_F(EchoTest, SendsALongEchoWholeBeforeItsClose) {
  const std::string message = Pattern(8 * kMiB);
  EXPECT_TRUE(AnswerTo(ClientFrame(kBinary, message) + ClientFrame(kClose, "") +
                       ClientFrame(kPing, "")) ==
              ServerFrame(kBinary, message) + ServerFrame(kClose, ""));
}

TEST_F(EchoTest, EchoesToAPeerThatHasEndedItsHalf) {
  client.Send(ClientFrame(kText, "last"));
  client.EndSending();
  EXPECT_EQ(client.ReadToEnd(), ServerFrame(kText, "last"));
}

}  // namespace
}  // namespace wsfuzz::echo
