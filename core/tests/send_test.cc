// The sending rules, and seeded conversations between the two roles.

#include <gtest/gtest.h>

#include "support.h"

namespace wsfuzz::core {
namespace {

class SendTest : public testing::TestWithParam<Role> {
 protected:
  static Bytes Out(uint8_t first_byte, std::string_view payload = "") {
    return Frame(PeerOf(GetParam()), first_byte, payload);
  }

  Application sender_{GetParam(), {.limit = 0}};
};

INSTANTIATE_TEST_SUITE_P(, SendTest, testing::ValuesIn(kRoles),
                         [](const testing::TestParamInfo<Role>& role) {
                           return role.param == Role::kServer ? "Server"
                                                              : "Client";
                         });

TEST_P(SendTest, LengthsTakeTheirShortestFormAndEachFrameOneKey) {
  Bytes expected;
  for (const size_t size : {0U, 125U, 126U, 65535U, 65536U}) {
    const Bytes data = Random(size).Binary(size);
    EXPECT_EQ(sender_.Send(Opcode::kBinary, data), SendStatus::kSent);
    expected += Out(0x82, data);
  }
  EXPECT_EQ(sender_.sent(), expected);
  EXPECT_EQ(sender_.keys_used(), GetParam() == Role::kClient ? 5U : 0U);
}

TEST_P(SendTest, FragmentsKeepTheirOrder) {
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "x"),
            SendStatus::kOutOfSequence);
  EXPECT_EQ(sender_.Send(Opcode::kBinary, "a", Fin::kMore), SendStatus::kSent);
  EXPECT_EQ(sender_.Send(Opcode::kText, "x"), SendStatus::kOutOfSequence);
  EXPECT_EQ(sender_.Send(Opcode::kPing, "p"), SendStatus::kSent);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "\xff"), SendStatus::kSent);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "x"),
            SendStatus::kOutOfSequence);
  EXPECT_EQ(sender_.sent(),
            Out(0x02, "a") + Out(0x89, "p") + Out(0x80, "\xff"));
}

TEST_P(SendTest, RefusedTextLeavesTheMessageAsItWas) {
  EXPECT_EQ(sender_.Send(Opcode::kText, "\xff", Fin::kMore),
            SendStatus::kInvalidText);
  EXPECT_EQ(sender_.Send(Opcode::kText, "\xe2"), SendStatus::kInvalidText);
  EXPECT_EQ(sender_.Send(Opcode::kText, "\xe2", Fin::kMore), SendStatus::kSent);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, ""), SendStatus::kInvalidText);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "\x82"),
            SendStatus::kInvalidText);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "\x82\xac"), SendStatus::kSent);
  EXPECT_EQ(sender_.sent(), Out(0x01, "\xe2") + Out(0x80, "\x82\xac"));
}

TEST_P(SendTest, InvalidFramesAreRefused) {
  EXPECT_EQ(sender_.Send(static_cast<Opcode>(0x3), ""),
            SendStatus::kInvalidFrame);
  EXPECT_EQ(sender_.Send(static_cast<Opcode>(0x41), ""),
            SendStatus::kInvalidFrame);
  EXPECT_EQ(sender_.Send(Opcode::kPing, "", Fin::kMore),
            SendStatus::kInvalidFrame);
  EXPECT_EQ(sender_.Send(Opcode::kPong, Bytes(126, 'a')),
            SendStatus::kInvalidFrame);
  EXPECT_EQ(sender_.Send(Opcode::kPong, Bytes(125, 'a')), SendStatus::kSent);
}

TEST_P(SendTest, InvalidClosesAreRefused) {
  for (const int code : {0, 999, 1004, 1005, 1006, 1015, 2999, 5000}) {
    EXPECT_EQ(sender_.SendClose(static_cast<uint16_t>(code)),
              SendStatus::kInvalidCode);
  }
  EXPECT_EQ(sender_.Send(Opcode::kClose, "\3"), SendStatus::kInvalidCode);
  EXPECT_EQ(sender_.SendClose(1000, "\xe2\x82"), SendStatus::kInvalidText);
  EXPECT_EQ(sender_.SendClose(1000, Bytes(124, 'a')),
            SendStatus::kInvalidFrame);
  EXPECT_EQ(sender_.SendClose(1000, Bytes(123, 'a')), SendStatus::kSent);
  EXPECT_EQ(sender_.sent(), Out(0x88, CloseBody(1000, Bytes(123, 'a'))));
}

TEST_P(SendTest, CloseInterruptsAMessageAndIsTheLastCall) {
  EXPECT_EQ(sender_.Send(Opcode::kText, "\xe2", Fin::kMore), SendStatus::kSent);
  uint8_t output[kMaxHeaderSize];
  const SendResult close = sender_.connection().SendClose(output);
  EXPECT_EQ(Copy({output, close.written}), Out(0x88));
  EXPECT_EQ(sender_.connection().state(), State::kClosing);
  EXPECT_EQ(sender_.Send(Opcode::kContinuation, "\x82\xac"),
            SendStatus::kNotOpen);
  EXPECT_EQ(sender_.Send(Opcode::kPing, ""), SendStatus::kNotOpen);
  EXPECT_EQ(sender_.SendClose(1000), SendStatus::kNotOpen);
  EXPECT_EQ(sender_.connection().EndTransport().code, 1006);
  EXPECT_EQ(sender_.Send(Opcode::kBinary, ""), SendStatus::kNotOpen);
}

// Sends one message in random fragments, with Pings between them, and adds what
// the peer should log.
void SendRandomMessage(Random& random, Application& sender,
                       std::vector<std::string>& expected) {
  const bool is_text = random.Below(2) == 0;
  const size_t size = random.Below(600);
  const Bytes message = is_text ? random.Text(size) : random.Binary(size);
  Opcode opcode = is_text ? Opcode::kText : Opcode::kBinary;
  std::string_view rest = message;
  while (random.Below(3) != 0) {
    const size_t cut = random.Below(rest.size() + 1);
    EXPECT_EQ(sender.Send(opcode, rest.substr(0, cut), Fin::kMore),
              SendStatus::kSent);
    rest.remove_prefix(cut);
    opcode = Opcode::kContinuation;
    if (random.Below(2) == 0) continue;
    const Bytes ping = random.Binary(random.Below(126));
    EXPECT_EQ(sender.Send(Opcode::kPing, ping), SendStatus::kSent);
    expected.push_back("ping " + ping);
  }
  EXPECT_EQ(sender.Send(opcode, rest), SendStatus::kSent);
  expected.push_back((is_text ? "text " : "binary ") + message);
}

void ReceiveInRandomReads(Random& random, Application& receiver,
                          std::string_view stream) {
  while (!stream.empty()) {
    const auto read =
        stream.substr(0, random.Below(size_t{2} << random.Below(10)));
    receiver.Receive(read);
    stream.remove_prefix(read.size());
  }
}

Options RandomPath(Random& random) {
  return {.kernels = Kernels(static_cast<KernelPath>(random.Below(3)))};
}

TEST_P(SendTest, MessagesReachThePeerAndBothSidesClose) {
  for (uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Application sender(GetParam(), RandomPath(random));
    Application receiver(PeerOf(GetParam()), RandomPath(random));
    std::vector<std::string> expected;
    for (int i = 0; i < 5; ++i) SendRandomMessage(random, sender, expected);
    EXPECT_EQ(sender.SendClose(1000, "bye"), SendStatus::kSent);
    expected.emplace_back("close 1000 bye");

    ReceiveInRandomReads(random, receiver, sender.sent());
    ReceiveInRandomReads(random, sender, receiver.sent());
    EXPECT_EQ(receiver.log(), expected);
    EXPECT_EQ(receiver.connection().state(), State::kClosed);
    ASSERT_FALSE(sender.log().empty());
    EXPECT_EQ(sender.log().back(), "close 1000 ");
  }
}

TEST_P(SendTest, DamagedStreamHasOneOutcomeUnderAnyCutAndPath) {
  for (uint64_t seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Application sender(GetParam());
    std::vector<std::string> undamaged;
    for (int i = 0; i < 2; ++i) SendRandomMessage(random, sender, undamaged);
    Bytes stream = sender.sent();
    stream.replace(random.Below(stream.size()), random.Below(2),
                   random.Binary(1));

    Application whole(PeerOf(GetParam()), RandomPath(random));
    Application cut(PeerOf(GetParam()), RandomPath(random));
    whole.Receive(stream);
    ReceiveInRandomReads(random, cut, stream);
    EXPECT_EQ(cut.log(), whole.log());
    EXPECT_EQ(cut.sent(), whole.sent());
    EXPECT_EQ(cut.unfinished(), whole.unfinished());
  }
}

}  // namespace
}  // namespace wsfuzz::core
