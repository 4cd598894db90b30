#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "deflate_support.h"
#include "gtest/gtest.h"

namespace wsfuzz::core {
namespace {

struct PlainFrame {
  uint8_t first_byte;
  Bytes payload;
};

// The log for `frames`, which must be the same for each role, cut and size of
// the pieces. Its last entry must come at the stream's last byte, or else it
// ends with "early".
std::string Inflating(const std::vector<PlainFrame>& frames,
                      const DeflateSetup& setup = {}) {
  std::string first;
  for (const Role role : kRoles) {
    Bytes stream;
    for (const auto& [first_byte, payload] : frames) {
      stream += Frame(role, first_byte, payload);
    }
    const size_t runs[][2] = {
        {stream.size(), 70000}, {stream.size(), 1}, {1, 2}, {1, 999}, {7, 5}};
    for (const auto& [cut, piece_size] : runs) {
      DeflateApplication application(role, setup);
      for (size_t at = 0; at < stream.size(); at += cut) {
        application.Receive(std::string_view{stream}.substr(at, cut),
                            piece_size);
      }
      std::string log = application.log();
      if (application.logged_at() != stream.size()) log += "early";
      if (first.empty()) first = log;
      EXPECT_EQ(log, first) << "reads of " << cut << ", room " << piece_size;
    }
  }
  return first;
}

std::string InflatingText(const Bytes& payload) {
  return Inflating({{0xC1, payload}});
}

Bytes StoredMessage(std::string_view data) {
  return BitStream().Stored(data).Message();
}

Bytes RepeatOf(unsigned distance) {
  return BitStream().Fixed().Match3(distance).Symbol(256).Message();
}

// `1 + 258 * matches` times the letter a.
Bytes BombOf(size_t matches) {
  BitStream stream;
  stream.Fixed().Literals("a");
  while (matches-- > 0) stream.Symbol(285).Code(0, 5);
  return stream.Symbol(256).Message();
}

TEST(DeflateReceiveTest, TakesTheExamplesOfRfc7692) {
  const Bytes hello = Hex("f2 48 cd c9 c9 07 00");
  for (const char* payload :
       {"f2 48 cd c9 c9 07 00", "00 05 00 fa ff 48 65 6c 6c 6f 00",
        "f3 48 cd c9 c9 07 00 00", "f2 48 05 00 00 00 ff ff ca c9 c9 07 00"}) {
    EXPECT_EQ(InflatingText(Hex(payload)), "text Hello; ") << payload;
  }
  EXPECT_EQ(Inflating({{0xC1, hello}, {0xC2, Hex("f2 00 11 00 00")}}),
            "text Hello; binary Hello; ");
  EXPECT_EQ(Inflating({{0x41, hello + Hex("00 00 ff ff")}, {0x80, Hex("00")}}),
            "text Hello; ");
}

TEST(DeflateReceiveTest, JoinsFragmentsCutAnywhereAroundAPing) {
  const Bytes hello = Hex("f2 48 cd c9 c9 07 00");
  for (size_t cut = 0; cut <= hello.size(); ++cut) {
    EXPECT_EQ(Inflating({{0x41, hello.substr(0, cut)},
                         {0x89, "p"},
                         {0x00, ""},
                         {0x80, hello.substr(cut)}}),
              "ping p; text Hello; ");
  }
}

// Each range of sizes is unmasked in its own way.
TEST(DeflateReceiveTest, UnmasksEachSizeAndLeavesWhatItDoesNotConsume) {
  std::string text;
  for (char letter = '!'; letter <= '~'; ++letter) {
    text += letter;
    const Bytes frame = Frame(Role::kServer, 0xC1, StoredMessage(text));
    for (const size_t piece_size : {17U, 70U, 200U}) {
      DeflateApplication application(Role::kServer, {.zlib = {1, 9, 1}});
      application.Receive(frame, piece_size);
      EXPECT_EQ(application.log(), "text " + text + "; ") << piece_size;
    }
  }
}

TEST(DeflateReceiveTest, KeepsTheWindowAcrossEmptyAndUncompressedMessages) {
  EXPECT_EQ(Inflating({{0xC1, StoredMessage("abc")},
                       {0x01, "x"},
                       {0x80, "yz"},
                       {0xC1, Hex("00")},
                       {0xC1, RepeatOf(3)}}),
            "text abc; text xyz; text ; text abc; ");
}

TEST(DeflateReceiveTest, ForgetsOnlyUnderTheSendersNoContextTakeover) {
  for (const Role role : kRoles) {
    for (const bool of_server : {false, true}) {
      DeflateApplication application(role, {{of_server, !of_server}});
      application.Receive(Frame(role, 0xC1, StoredMessage("abc")) +
                          Frame(role, 0xC1, RepeatOf(3)));
      EXPECT_EQ(application.log(), of_server == (role == Role::kServer)
                                       ? "text abc; text abc; "
                                       : "text abc; D-13 1002 after ''; ");
    }
  }
}

TEST(DeflateReceiveTest, GoesOnAfterFinalBlocksWithTheWindow) {
  BitStream stream;
  stream.Stored("abc", true).Fixed(true).Symbol(256).Pad(true);
  stream.Fixed(true).Match3(3).Symbol(256).Pad(true);
  // The closing block is final too, and its padding is not zero.
  stream.Number(1, 3).Pad(true);
  EXPECT_EQ(Inflating({{0xC1, stream.bytes()}, {0xC1, RepeatOf(5)}}),
            "text abcabc; text bca; ");
}

TEST(DeflateReceiveTest, ReachesBack32768BytesWhateverIsAgreed) {
  const Bytes data = Random(1).Binary(32768);
  EXPECT_TRUE(Inflating({{0xC2, BitStream().Stored(data, true).Message()},
                         {0xC2, RepeatOf(32768)}},
                        {{false, false, 8, 8}}) ==
              "binary " + data + "; binary " + data.substr(0, 3) + "; ");
}

TEST(DeflateReceiveTest, TakesOddValidCodes) {
  EXPECT_EQ(
      InflatingText(BitStream().Dynamic({{256, 1}}, {}).Code(0, 1).Message()),
      "text ; ");
  // The literal, a length of 3, the only distance, and the end.
  EXPECT_EQ(InflatingText(BitStream()
                              .Dynamic({{'a', 1}, {256, 2}, {257, 2}}, {{0, 1}})
                              .Code(0b0'11'0'10, 6)
                              .Message()),
            "text aaaa; ");
  BitStream longest;
  longest.Fixed().Literals("a").Symbol(284).Number(31, 5).Code(0, 5);
  EXPECT_EQ(InflatingText(longest.Symbol(256).Message()),
            "text " + Bytes(259, 'a') + "; ");
}

TEST(DeflateReceiveTest, FailsAtTheEndOfAMessageThatIsCorrupt) {
  const BitStream ok = BitStream().Stored("ok");
  const auto start = [&] { return BitStream{ok}; };
  const BitStream::Lengths with_match = {{256, 1}, {257, 1}};
  const BitStream corrupt[] = {
      start().Number(6, 3),
      start().Number(0, 8).Number(1, 16).Number(1, 16),
      start().DynamicCounts(287, 30),
      start().DynamicCounts(286, 31),
      start().DynamicCounts(257, 1).LengthSymbol(16).Number(0, 2),
      start()
          .DynamicCounts(257, 1)
          .LengthSymbol(18)
          .Number(127, 7)
          .LengthSymbol(18)
          .Number(127, 7),
      start().Dynamic({{0, 1}, {1, 1}, {256, 1}}, {}).Code(0, 1),
      start().Dynamic({{0, 1}, {1, 1}}, {}),
      start().Dynamic({{256, 2}}, {}).Code(0, 2),
      start().Dynamic(with_match, {{0, 2}}).Code(0, 1),
      start().Dynamic({{256, 1}}, {}).Code(0b1'0, 2),
      start().Dynamic(with_match, {}).Code(0b1'0'0, 3),
      start().Dynamic(with_match, {{0, 1}}).Code(0b1'1'0, 3),
      start().Fixed().Symbol(286).Code(0, 5).Symbol(256),
      start().Fixed().Symbol(257).Code(30, 5).Symbol(256),
      start().Fixed().Match3(3).Symbol(256)};
  for (BitStream stream : corrupt) {
    // What follows would be too big and no text, but it is discarded.
    const Bytes rest = StoredMessage(Bytes(20, '\xff'));
    EXPECT_EQ(Inflating({{0x41, stream.Stored("").bytes()},
                         {0x89, "p"},
                         {0x00, rest.substr(0, 9)},
                         {0x80, rest.substr(9)}},
                        {.limit = 10}),
              "ping p; D-13 1002 after 'ok'; ");
  }
}

TEST(DeflateReceiveTest, FailsAMessageThatLacksItsClosingBlock) {
  EXPECT_EQ(InflatingText(""), "D-13 1002 after ''; ");
  const Bytes endings[] = {BitStream().Stored("ok").bytes(),
                           BitStream().Stored("ok", true).bytes(),
                           BitStream().Stored("ok").Stored("").bytes(),
                           BitStream().Fixed().Literals("ok").bytes(),
                           StoredMessage("ok") + Hex("00"),
                           BitStream().Stored("ok1234").bytes().substr(0, 7)};
  for (const Bytes& payload : endings) {
    EXPECT_EQ(InflatingText(payload), "D-13 1002 after 'ok'; ");
    EXPECT_EQ(Inflating({{0x41, payload}, {0x80, ""}}),
              "D-13 1002 after 'ok'; ");
  }
}

TEST(DeflateReceiveTest, JudgesTheInflatedText) {
  EXPECT_EQ(InflatingText(StoredMessage("aé€😀")), "text aé€😀; ");
  EXPECT_EQ(Inflating({{0x41, StoredMessage("a\xe2(b")}}),
            "D-09 1007 after 'a\xe2'; ");
  EXPECT_EQ(InflatingText(StoredMessage("a\xe2\x82")),
            "D-09 1007 after 'a\xe2\x82'; ");
  EXPECT_EQ(Inflating({{0xC2, StoredMessage("\xff")}}), "binary \xff; ");
}

TEST(DeflateReceiveTest, LimitBindsTheInflatedSizeOfEachMessage) {
  const Bytes most(1033, 'a');
  EXPECT_EQ(Inflating({{0xC1, BombOf(4)}, {0xC1, BombOf(4)}}, {.limit = 1033}),
            "text " + most + "; text " + most + "; ");
  EXPECT_EQ(Inflating({{0x41, BombOf(4)}}, {.limit = 1032}),
            "D-10 1009 after '" + most.substr(1) + "'; ");
  EXPECT_EQ(Inflating({{0xC1, Hex("00")}}, {.limit = 0}), "text ; ");
  // The second frame completes the literal that the first began.
  const Bytes one = BitStream().Fixed().Literals("a").bytes();
  EXPECT_EQ(Inflating({{0x41, one.substr(0, 1)}, {0x00, one.substr(1)}},
                      {.limit = 0}),
            "D-10 1009 after ''; ");
}

TEST(DeflateReceiveTest, ReportsTheFirstFaultInTheInflatedBytes) {
  const auto broken_after = [](std::string_view text) {
    return Inflating({{0xC1, BitStream().Stored(text).Number(6, 3).bytes()}},
                     {.limit = 2});
  };
  EXPECT_EQ(broken_after("ab"), "D-13 1002 after 'ab'; ");
  EXPECT_EQ(broken_after("a\xc3"), "D-13 1002 after 'a\xc3'; ");
  EXPECT_EQ(broken_after("ab\xff"), "D-10 1009 after 'ab'; ");
  EXPECT_EQ(broken_after("a\xffz"), "D-09 1007 after 'a'; ");
}

TEST(DeflateReceiveTest, StopsInflatingABombOneBytePastTheLimit) {
  struct Endless final : Inflater {
    Progress Inflate(std::span<const uint8_t> /*input*/,
                     std::span<uint8_t> output) override {
      total += output.size();
      return {.written = output.size()};
    }
    bool EndMessage() override { return true; }
    void Forget() override {}
    size_t total = 0;
  } endless;
  ZlibDeflater unused({});
  DeflateConnection connection(Connection::Server({1000}), {}, endless, unused);
  const Bytes frame = Frame(Role::kServer, 0xC2, "bomb");
  std::vector<uint8_t> buffer(frame.begin(), frame.end());
  uint8_t reply[kMaxReplySize];
  uint8_t inflated[300] = {};
  Event event;
  for (std::span<uint8_t> input = buffer; !input.empty();) {
    event = connection.Receive(input, reply, inflated);
    input = input.subspan(event.consumed);
  }
  EXPECT_EQ(event.rule, Rule::kInflatedTooBig);
  EXPECT_EQ(endless.total, 1001U);
  EXPECT_EQ(Copy(buffer), frame);
}

TEST(DeflateReceiveTest, JudgesTheFirstByteOfEachFrame) {
  for (const Role role : kRoles) {
    for (int byte = 0; byte < 256; ++byte) {
      const int opcode = byte & 15;
      const bool starts = opcode == 1 || opcode == 2;
      const char* rule = (byte & 0x30) != 0   ? "F-07"
                         : starts             ? "F-04"
                         : (byte & 0x40) != 0 ? "D-04"
                                              : nullptr;
      if (rule == nullptr) continue;
      for (const int first : {0x01, 0x41}) {
        DeflateApplication application(role, {.zlib = {1, 9, 1}});
        application.Receive(Frame(role, static_cast<uint8_t>(first), "") +
                            static_cast<char>(byte));
        EXPECT_EQ(application.log(), rule + Bytes(" 1002 after ''; ")) << byte;
        EXPECT_EQ(application.replies(),
                  Frame(PeerOf(role), 0x88, CloseBody(1002)));
        EXPECT_EQ(application.connection().state(), State::kClosed);
      }
    }
  }
}

TEST(DeflateReceiveTest, KeepsTheOtherRulesOfFraming) {
  const auto log_of = [](const Bytes& stream) {
    DeflateApplication application(Role::kServer, {.limit = 2});
    application.Receive(stream);
    return application.log().substr(0, 4);
  };
  EXPECT_EQ(log_of(Frame(Role::kClient, 0xC1, "")), "M-02");
  EXPECT_EQ(log_of(Header(Role::kServer, 0xC1, 1, 2)), "F-09");
  EXPECT_EQ(log_of(Frame(Role::kServer, 0x81, "abc")), "X-04");
  EXPECT_EQ(log_of(Frame(Role::kServer, 0x81, "\xff")), "M-08");
  EXPECT_EQ(log_of(Frame(Role::kServer, 0x80, "")), "F-03");
}

TEST(DeflateReceiveTest, SendsNoSecondCloseOnAFault) {
  DeflateApplication application(Role::kServer);
  uint8_t close[kMaxReplySize];
  ASSERT_EQ(application.connection().SendClose(close).written, 2U);
  application.Receive(Frame(Role::kServer, 0xC1, StoredMessage("a")) +
                      Frame(Role::kServer, 0xC1, "") +
                      Frame(Role::kServer, 0xC1, StoredMessage("b")));
  EXPECT_EQ(application.log(), "text a; D-13 1002 after ''; ");
  EXPECT_EQ(application.replies(), "");
}

TEST(DeflateReceiveTest, RefusesRsv1WithNoAgreement) {
  DeflateConnection connection(Connection::Server());
  uint8_t input[] = {0xC1};
  uint8_t reply[kMaxReplySize];
  EXPECT_EQ(connection.Receive(input, reply, {}).rule, Rule::kReservedBit);
}

}  // namespace
}  // namespace wsfuzz::core
