// The receiving rules, for both roles and under every cut.

#include <gtest/gtest.h>

#include "support.h"

namespace wsfuzz::core {
namespace {

using Log = std::vector<std::string>;

struct Outcome {
  Log log;
  Bytes sent;
  State state = State::kOpen;
  Bytes unfinished;
};

class ReceiveTest : public testing::TestWithParam<Role> {
 protected:
  static Bytes In(uint8_t first_byte, std::string_view payload = "") {
    return Frame(GetParam(), first_byte, payload);
  }
  static Bytes InHeader(uint8_t first_byte, uint64_t length, size_t size) {
    return Header(GetParam(), first_byte, length, size);
  }
  static Bytes Out(uint8_t first_byte, std::string_view payload = "") {
    return Frame(PeerOf(GetParam()), first_byte, payload);
  }
  static size_t ShortHeaderSize() { return In(0x80).size(); }

  // `at` counts the bytes up to and including the offending one.
  static Outcome Fails(const std::string& rule, uint16_t code, size_t at,
                       const Bytes& unfinished = "") {
    return {{"fail " + rule + " " + std::to_string(code) + " at " +
             std::to_string(at)},
            Out(0x88, CloseBody(code)),
            State::kClosed,
            unfinished};
  }

  // Plays `stream` whole, cut in two at every place (a sample of them in the
  // middle of a long one), and byte by byte.
  void Expect(std::string_view stream, const Outcome& expected) {
    for (size_t cut = 0; cut < stream.size() && !HasFailure(); ++cut) {
      if (cut > 300 && cut + 20 < stream.size() && cut % 4099 != 0) continue;
      SCOPED_TRACE(cut);
      Application application(GetParam(), options_);
      application.Receive(stream.substr(0, cut));
      application.Receive(stream.substr(cut));
      Compare(application, expected);
    }
    Application application(GetParam(), options_);
    for (const char& byte : stream) application.Receive({&byte, 1});
    Compare(application, expected);
  }

  static void Compare(Application& application, const Outcome& expected) {
    EXPECT_EQ(application.log(), expected.log);
    EXPECT_EQ(application.sent(), expected.sent);
    EXPECT_EQ(application.connection().state(), expected.state);
    EXPECT_EQ(application.unfinished(), expected.unfinished);
  }

  Options options_;
};

INSTANTIATE_TEST_SUITE_P(, ReceiveTest, testing::ValuesIn(kRoles),
                         [](const testing::TestParamInfo<Role>& role) {
                           return role.param == Role::kServer ? "Server"
                                                              : "Client";
                         });

TEST_P(ReceiveTest, ExamplesOfTheRfc) {
  if (GetParam() == Role::kServer) {
    Expect(Hex("81 85 37fa213d 7f9f4d5158"), {{"text Hello"}});
    Expect(Hex("8a 85 37fa213d 7f9f4d5158"), {{"pong Hello"}});
    return;
  }
  Expect(Hex("81 05 48656c6c6f"), {{"text Hello"}});
  Expect(Hex("01 03 48656c 80 02 6c6f"), {{"text Hello"}});
  Expect(Hex("89 05 48656c6c6f"),
         {{"ping Hello"}, Hex("8a 85 37fa213d 7f9f4d5158")});
  const Bytes data = Random(1).Binary(65536);
  Expect(Hex("82 7e 0100") + data.substr(0, 256),
         {{"binary " + data.substr(0, 256)}});
  Expect(Hex("82 7f 0000000000010000") + data, {{"binary " + data}});
}

TEST_P(ReceiveTest, MessagesAtTheEdgesOfEachLengthForm) {
  for (const size_t size : {0U, 1U, 125U, 126U, 65535U, 65536U}) {
    const Bytes data = Random(size).Binary(size);
    Expect(In(0x82, data), {{"binary " + data}});
  }
}

TEST_P(ReceiveTest, FramesInOneReadKeepTheirOwnKeys) {
  Expect(In(0x81, "a") + Frame(GetParam(), 0x82, "bcdef", "\1\2\3\4"),
         {{"text a", "binary bcdef"}});
}

TEST_P(ReceiveTest, FragmentsMakeOneMessageOfTheFirstOnesType) {
  Expect(In(0x01, "a") + In(0x00) + In(0x80, "b"), {{"text ab"}});
  Expect(In(0x02) + In(0x00, "\xff") + In(0x80), {{"binary \xff"}});
  Expect(In(0x01, "a") + In(0x80, "b") + In(0x82, "c"),
         {{"text ab", "binary c"}});
}

TEST_P(ReceiveTest, ControlFramesLeaveAMessageAlone) {
  Expect(In(0x01, "a") + In(0x8A) + In(0x80, "b"), {{"pong ", "text ab"}});
  Expect(In(0x01, "\xe2\x82") + In(0x89, "\xff") + In(0x80, "\xac"),
         {{"ping \xff", "text \xe2\x82\xac"}, Out(0x8A, "\xff")});
}

TEST_P(ReceiveTest, PingIsEchoed) {
  for (const Bytes& data : {Bytes(), Bytes("abc"), Random(1).Binary(125)}) {
    Expect(In(0x89, data), {{"ping " + data}, Out(0x8A, data)});
  }
}

TEST_P(ReceiveTest, UnaskedPongIsOnlyReported) {
  Expect(In(0x8A) + In(0x81, "a"), {{"pong ", "text a"}});
}

TEST_P(ReceiveTest, FirstByteRules) {
  for (const int rsv : {0x10, 0x20, 0x40}) {
    Expect(In(static_cast<uint8_t>(0x81 | rsv)), Fails("F-07", 1002, 1));
  }
  for (const int opcode : {3, 4, 5, 6, 7, 11, 12, 13, 14, 15}) {
    Expect(In(static_cast<uint8_t>(0x80 | opcode)), Fails("F-08", 1002, 1));
  }
  for (const int opcode : {8, 9, 10}) {
    Expect(In(static_cast<uint8_t>(opcode)), Fails("C-03", 1002, 1));
  }
  Expect(In(0x80, "a"), Fails("F-03", 1002, 1));
  Expect(In(0x01) + In(0x81), Fails("F-04", 1002, ShortHeaderSize() + 1));
  Expect(In(0x02) + In(0x02), Fails("F-04", 1002, ShortHeaderSize() + 1));
}

TEST_P(ReceiveTest, SecondByteRules) {
  Expect(Out(0x81, "a"),
         Fails(GetParam() == Role::kServer ? "M-02" : "X-02", 1002, 2));
  Expect(In(0x89, Bytes(126, 'a')), Fails("C-02", 1002, 2));
  Expect(InHeader(0x88, 2, 8), Fails("C-02", 1002, 2));
  Expect(In(0x88, "\3"), Fails("X-03", 1002, 2));
}

TEST_P(ReceiveTest, LengthRules) {
  Expect(InHeader(0x82, uint64_t{1} << 63, 8), Fails("F-10", 1002, 10));
  Expect(InHeader(0x82, 125, 2), Fails("F-09", 1002, 4));
  Expect(InHeader(0x82, 65535, 8) + Bytes(65535, 'a'), Fails("F-09", 1002, 10));
  Expect(InHeader(0x82, (uint64_t{1} << 32) + 5, 8) + "hello",
         Fails("X-04", 1009, 10));
}

TEST_P(ReceiveTest, TheEarlierRuleWins) {
  options_.limit = 0;
  Expect(In(0x4B), Fails("F-07", 1002, 1));
  Expect(In(0x0B), Fails("F-08", 1002, 1));
  Expect(Out(0x80), Fails("F-03", 1002, 1));
  Expect(InHeader(0x82, 5, 2), Fails("F-09", 1002, 4));
  Expect(In(0x88, CloseBody(999, "\xff")),
         Fails("M-07", 1002, ShortHeaderSize() + 2));
}

TEST_P(ReceiveTest, LimitBindsEachWholeMessageAndNoControlFrame) {
  options_.limit = 10;
  const Bytes first = In(0x02, "abcdef");
  Expect(first + In(0x80, "ghijk"),
         Fails("X-04", 1009, first.size() + 2, "abcdef"));
  Expect(first + In(0x8A, "0123456789a") + In(0x80, "ghij") +
             In(0x81, "0123456789"),
         {{"pong 0123456789a", "binary abcdefghij", "text 0123456789"}});
}

TEST_P(ReceiveTest, HugeLengthsAndLimitsDoNotWrap) {
  options_.limit = UINT64_MAX;
  const Bytes data =
      GetParam() == Role::kServer ? Masked("hello", kRfcKey) : "hello";
  for (const uint64_t length : {(uint64_t{1} << 32) + 5, kMaxPayload}) {
    Expect(InHeader(0x82, length, 8) + data, {.unfinished = "hello"});
  }
  options_.limit = kMaxPayload;
  Expect(In(0x02, "a") + InHeader(0x80, kMaxPayload, 8),
         Fails("X-04", 1009, ShortHeaderSize() + 11, "a"));
}

TEST_P(ReceiveTest, CharacterMayStraddleFragments) {
  Expect(In(0x01, "\xe2\x82") + In(0x80, "\xac"), {{"text \xe2\x82\xac"}});
}

TEST_P(ReceiveTest, BadTextIsStreamedUpToTheOffendingByte) {
  const size_t header = ShortHeaderSize();
  Expect(In(0x81, "ab\xed\xa0\x80"), Fails("M-08", 1007, header + 4, "ab\xed"));
  Expect(In(0x01, "\xff"), Fails("M-08", 1007, header + 1));
  const Bytes ascii(200, 'a');
  const Bytes text = ascii + "\x80" + ascii;
  for (const KernelPath path : AvailablePaths()) {
    options_.kernels = Kernels(path);
    Expect(In(0x81, text), Fails("M-08", 1007, header + 2 + 201, ascii));
  }
}

TEST_P(ReceiveTest, TextMayNotEndInsideACharacter) {
  const size_t header = ShortHeaderSize();
  Expect(In(0x81, "a\xe2\x82"), Fails("M-08", 1007, header + 3, "a\xe2"));
  Expect(In(0x01, "\xe2\x82") + In(0x80),
         Fails("M-08", 1007, 2 * header + 2, "\xe2\x82"));
}

TEST_P(ReceiveTest, CloseIsEchoedWithoutItsReason) {
  Expect(In(0x88), {{"close 1005 "}, Out(0x88), State::kClosed});
  for (const int value : {1000, 1003, 1007, 1012, 1013, 1014, 3000, 4999}) {
    const auto code = static_cast<uint16_t>(value);
    Expect(In(0x88, CloseBody(code, "\xc3\xa9")),
           {{"close " + std::to_string(code) + " \xc3\xa9"},
            Out(0x88, CloseBody(code)),
            State::kClosed});
  }
}

TEST_P(ReceiveTest, CloseBodyRules) {
  const size_t header = ShortHeaderSize();
  for (const int code : {0, 999, 1004, 1005, 1006, 1015, 2999, 5000, 65535}) {
    Expect(In(0x88, CloseBody(static_cast<uint16_t>(code), "a")),
           Fails("M-07", 1002, header + 2));
  }
  Expect(In(0x88, CloseBody(1000, "\xff")), Fails("M-08", 1007, header + 3));
  Expect(In(0x88, CloseBody(1000, "a\xffz")), Fails("M-08", 1007, header + 4));
  Expect(In(0x88, CloseBody(1000, "\xe2\x82")),
         Fails("M-08", 1007, header + 4));
}

TEST_P(ReceiveTest, CloseReasonIsJudgedApartFromAnUnfinishedText) {
  Expect(
      In(0x01, "\xe2") + In(0x88, CloseBody(1000, "a")),
      {{"close 1000 a"}, Out(0x88, CloseBody(1000)), State::kClosed, "\xe2"});
}

TEST_P(ReceiveTest, NothingIsHandledOnceClosed) {
  const Bytes rest = In(0x81, "a") + In(0x89) + In(0x88);
  Expect(In(0x88) + rest, {{"close 1005 "}, Out(0x88), State::kClosed});
  Expect(In(0xC1) + rest, Fails("F-07", 1002, 1));
}

TEST_P(ReceiveTest, ClosingDeliversAndAnswersPingsButSendsNoSecondClose) {
  for (const Bytes& last : {In(0x88), In(0xC1)}) {
    Application application(GetParam());
    ASSERT_EQ(application.SendClose(1001), SendStatus::kSent);
    application.Receive(In(0x89, "p") + In(0x81, "late"));
    EXPECT_EQ(application.log(), (Log{"ping p", "text late"}));
    application.Receive(last);
    EXPECT_EQ(application.log().size(), 3U);
    EXPECT_EQ(application.sent(), Out(0x88, CloseBody(1001)) + Out(0x8A, "p"));
    EXPECT_EQ(application.connection().state(), State::kClosed);
  }
}

TEST_P(ReceiveTest, ReplyWithoutRoomChangesNothing) {
  for (const Bytes& stream :
       {In(0x89, "abc"), In(0x88), In(0x81, "\xff"), In(0x81, "\xe2")}) {
    Application application(GetParam());
    Connection& connection = application.connection();
    std::vector<uint8_t> input(stream.begin(), stream.end());
    const size_t needed = connection.Receive(input, {}).room_needed;
    ASSERT_GT(needed, 0U);

    std::vector<uint8_t> output(needed - 1, 'x');
    EXPECT_EQ(connection.Receive(input, output).type, EventType::kNeedRoom);
    EXPECT_EQ(Copy(input), stream);
    EXPECT_EQ(Copy(output), Bytes(needed - 1, 'x'));
    EXPECT_EQ(connection.state(), State::kOpen);
    EXPECT_EQ(application.keys_used(), 0U);

    output.resize(needed);
    EXPECT_EQ(connection.Receive(input, output).written, needed);
  }
}

TEST_P(ReceiveTest, EmptyReadDoesNothing) {
  Application application(GetParam());
  const Bytes stream = In(0x81, "ab");
  for (const char& byte : stream) {
    EXPECT_EQ(application.connection().Receive({}, {}).type, EventType::kNone);
    application.Receive({&byte, 1});
  }
  EXPECT_EQ(application.log(), Log{"text ab"});
}

TEST_P(ReceiveTest, EndOfTransportIsReportedOnce) {
  Application application(GetParam());
  const Event event = application.connection().EndTransport();
  EXPECT_EQ(event.type, EventType::kClose);
  EXPECT_EQ(event.code, 1006);
  EXPECT_EQ(application.connection().state(), State::kClosed);
  EXPECT_EQ(application.connection().EndTransport().type, EventType::kNone);
}

}  // namespace
}  // namespace wsfuzz::core
