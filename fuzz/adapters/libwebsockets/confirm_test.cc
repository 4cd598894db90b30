// Shows libwebsockets' deviations through its own API, with no harness and no
// adapter.

#include <gtest/gtest.h>

#include <vector>

#include "upgraded.h"

namespace wsfuzz::peers {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

struct Outcome {
  std::vector<std::string> pieces;  // Of messages, as they are delivered.
  int messages = 0;
  std::vector<std::string> pongs;
  std::vector<std::string> closes;
  std::string sent;
  bool is_open = false;
};

class Recorder : public LwsLink {
 public:
  void Read(const std::string& bytes) {
    EXPECT_EQ(Offer(bytes), bytes.size());
    for (int turn = 0; turn < 20; ++turn) Turn();
  }

  Outcome outcome;
  bool closes_next = false;

 private:
  bool OnCallback(lws_callback_reasons reason, std::string_view data) override {
    if (reason == LWS_CALLBACK_RECEIVE ||
        reason == LWS_CALLBACK_CLIENT_RECEIVE) {
      outcome.pieces.emplace_back(data);
      outcome.messages += lws_is_final_fragment(wsi());
    } else if (reason == LWS_CALLBACK_RECEIVE_PONG ||
               reason == LWS_CALLBACK_CLIENT_RECEIVE_PONG) {
      outcome.pongs.emplace_back(data);
    } else if (reason == LWS_CALLBACK_WS_PEER_INITIATED_CLOSE) {
      outcome.closes.emplace_back(data);
    } else if (reason == LWS_CALLBACK_SERVER_WRITEABLE && closes_next) {
      closes_next = false;
      lws_close_reason(wsi(), LWS_CLOSE_STATUS_NORMAL, nullptr, 0);
      return false;
    }
    return true;
  }
};

Outcome Given(bool is_server, const std::vector<std::string>& reads) {
  Recorder link;
  link.Upgrade(is_server);
  for (const std::string& read : reads) link.Read(read);
  link.outcome.sent = link.TakeWritten();
  link.outcome.is_open = link.wsi() != nullptr;
  return link.outcome;
}

Outcome ServerGiven(const std::vector<std::string>& reads) {
  return Given(/*is_server=*/true, reads);
}

// A short frame that is masked with a zero key.
std::string Masked(char first_byte, const std::string& payload = "") {
  return std::string{first_byte, static_cast<char>(0x80 | payload.size())} +
         "\0\0\0\0"s + payload;
}

constexpr char kCloseWith1007[] =
    "\x88\x0a\x03\xef"
    "bad utf8";

TEST(Libwebsockets, AServerTakesAnUnmaskedFrame) {
  const Outcome outcome = ServerGiven({"\x81\x01x"});
  EXPECT_EQ(outcome.pieces, std::vector{"x"s});
  EXPECT_TRUE(outcome.is_open);
}

TEST(Libwebsockets, AClientTakesAMaskedFrame) {
  const Outcome outcome = Given(/*is_server=*/false, {Masked('\x81', "x")});
  EXPECT_EQ(outcome.pieces, std::vector{"x"s});
  EXPECT_TRUE(outcome.is_open);
}

TEST(Libwebsockets, AnswersOnlyTheFirstPingOfARead) {
  const std::string first = Masked('\x89', "x");
  const std::string second = Masked('\x89', "y");
  EXPECT_EQ(ServerGiven({first, second}).sent, "\x8a\x01x\x8a\x01y");
  EXPECT_EQ(ServerGiven({first + second}).sent, "\x8a\x01x");
}

TEST(Libwebsockets, AnswersNoPingAfterItsOwnClose) {
  Recorder link;
  link.Upgrade(/*is_server=*/true);
  link.closes_next = true;
  lws_callback_on_writable(link.wsi());
  link.Read("");
  EXPECT_EQ(link.TakeWritten(), "\x88\x02\x03\xe8");
  link.Read(Masked('\x89'));
  EXPECT_EQ(link.TakeWritten(), "");
}

TEST(Libwebsockets, AServerChecksAPongAfterATextAsUtf8) {
  const std::string pong = Masked('\x8a', "\xff");
  EXPECT_EQ(ServerGiven({pong}).pongs, std::vector{"\xff"s});
  EXPECT_EQ(ServerGiven({Masked('\x81'), pong}).sent, kCloseWith1007);
}

TEST(Libwebsockets, AServerRefusesAPongInsideACharacter) {
  const std::string start = Masked('\x01', "\xe2");
  EXPECT_EQ(ServerGiven({start, Masked('\x80', "\x82\xac")}).messages, 1);
  EXPECT_EQ(ServerGiven({start, Masked('\x8a', "x")}).sent, kCloseWith1007);
}

TEST(Libwebsockets, AServerDeliversATextThatEndsInsideACharacter) {
  const Outcome outcome = ServerGiven({Masked('\x01', "\xe2"), Masked('\x80')});
  EXPECT_EQ(outcome.pieces, (std::vector{"\xe2"s, ""s}));
  EXPECT_EQ(outcome.messages, 1);
  EXPECT_EQ(outcome.sent, "");
}

TEST(Libwebsockets, TakesAndEchoesAReasonThatEndsInsideACharacter) {
  const Outcome outcome = ServerGiven({Masked('\x88', "\x03\xe8\xc3")});
  EXPECT_EQ(outcome.closes, std::vector{"\x03\xe8\xc3"s});
  EXPECT_EQ(outcome.sent, "\x88\x03\x03\xe8\xc3");
}

TEST(Libwebsockets, TakesAndEchoesACloseBodyOfOneByte) {
  const Outcome outcome = ServerGiven({Masked('\x88', "x")});
  EXPECT_EQ(outcome.closes, std::vector{"x"s});
  EXPECT_EQ(outcome.sent, "\x88\x01x");
}

TEST(Libwebsockets, AServerLeavesACloseUnansweredIfABadByteFollows) {
  EXPECT_EQ(ServerGiven({Masked('\x88')}).sent, "\x88\0"s);
  const Outcome outcome = ServerGiven({Masked('\x88') + "\x83"});
  EXPECT_EQ(outcome.closes.size(), 1U);
  EXPECT_EQ(outcome.sent, "");
  EXPECT_FALSE(outcome.is_open);
}

TEST(Libwebsockets, AServerDeliversAMessageThatFollowsAClose) {
  const Outcome outcome = ServerGiven({Masked('\x88') + Masked('\x81', "x")});
  EXPECT_EQ(outcome.closes.size(), 1U);
  EXPECT_EQ(outcome.pieces, std::vector{"x"s});
}

TEST(Libwebsockets, AServerDeliversAMessageThatFollowsARefusedClose) {
  const Outcome outcome =
      ServerGiven({Masked('\x88', "\x03\xe7") + Masked('\x81', "x")});
  EXPECT_EQ(outcome.sent, "\x88\x02\x03\xea");  // 1002
  EXPECT_EQ(outcome.pieces, std::vector{"x"s});
}

TEST(Libwebsockets, TakesALengthInTooLongAForm) {
  EXPECT_EQ(ServerGiven({"\x81\xfe\0\x01\0\0\0\0x"s}).pieces,
            std::vector{"x"s});
}

TEST(Libwebsockets, AServerDoesNotReportAnEmptyPong) {
  EXPECT_EQ(ServerGiven({Masked('\x8a'), Masked('\x8a', "x")}).pongs,
            std::vector{"x"s});
}

}  // namespace
}  // namespace wsfuzz::peers
