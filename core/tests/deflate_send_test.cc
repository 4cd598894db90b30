#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "deflate_support.h"
#include "gtest/gtest.h"

namespace wsfuzz::core {
namespace {

Bytes PayloadOf(const Bytes& frame) {
  const int length = frame[1] & 127;
  const size_t start = length < 126 ? 2 : length == 126 ? 4 : 10;
  if ((frame[1] & 128) == 0) return frame.substr(start);
  return Masked(frame.substr(start + 4), frame.substr(start, 4));
}

// What `payload` inflates to in a window of that size. zlib checks each
// distance against its window only if it writes a byte at a time.
Bytes InflatedWithin(int window_bits, Bytes payload) {
  z_stream stream = {};
  EXPECT_EQ(inflateInit2(&stream, -window_bits), Z_OK);
  stream.next_in = reinterpret_cast<uint8_t*>(payload.data());
  stream.avail_in = static_cast<uInt>(payload.size());
  Bytes inflated;
  for (uint8_t byte = 0; stream.avail_out == 0;) {
    stream.next_out = &byte;
    stream.avail_out = 1;
    inflate(&stream, Z_SYNC_FLUSH);
    if (stream.avail_out == 0) inflated += static_cast<char>(byte);
  }
  inflateEnd(&stream);
  return inflated;
}

TEST(DeflateSendTest, SetsRsv1OnTheFirstFrameAndCutsTheTailOffTheLast) {
  for (const Role role : kRoles) {
    DeflateApplication sender(role);
    const Role to = PeerOf(role);
    EXPECT_EQ(sender.Send(Opcode::kText, "Hello", Fin::kMore),
              Frame(to, 0x41, Hex("f2 48 cd c9 c9 07 00 00 00 ff ff")));
    EXPECT_EQ(sender.Send(Opcode::kPing, "p"), Frame(to, 0x89, "p"));
    EXPECT_EQ(sender.Send(Opcode::kContinuation, "", Fin::kMore),
              Frame(to, 0x00, Hex("00 00 00 ff ff")));
    EXPECT_EQ(sender.Send(Opcode::kContinuation, ""),
              Frame(to, 0x80, Hex("00")));
    EXPECT_EQ(sender.Send(Opcode::kBinary, ""), Frame(to, 0xC2, Hex("00")));
    EXPECT_EQ(sender.keys_used(), role == Role::kClient ? 5U : 0U);
  }
}

TEST(DeflateSendTest, FirstFrameDecidesWhetherAMessageIsCompressed) {
  DeflateApplication sender(Role::kServer);
  Bytes sent = sender.Send(Opcode::kText, "Hello", Fin::kMore);
  sent += sender.Send(Opcode::kContinuation, "!", Fin::kLast, Compress::kNo);
  Bytes plain = sender.Send(Opcode::kText, "a", Fin::kMore, Compress::kNo);
  plain += sender.Send(Opcode::kContinuation, "b");
  EXPECT_EQ(plain, Hex("01 01 61 80 01 62"));
  sent += plain + sender.Send(Opcode::kText, "Hello!");
  DeflateApplication receiver(Role::kClient);
  receiver.Receive(sent);
  EXPECT_EQ(receiver.log(), "text Hello!; text ab; text Hello!; ");
}

TEST(DeflateSendTest, RefusesWhatAConnectionRefusesAndChangesNothing) {
  DeflateApplication sender(Role::kClient);
  const auto status = [&](Opcode opcode, std::string_view payload) {
    uint8_t output[256];
    return sender.connection().Send(opcode, View(payload), output).status;
  };
  EXPECT_EQ(status(Opcode::kContinuation, "a"), SendStatus::kOutOfSequence);
  EXPECT_EQ(status(Opcode{3}, "a"), SendStatus::kInvalidFrame);
  EXPECT_EQ(status(Opcode::kText, "\xe2"), SendStatus::kInvalidText);
  Bytes sent = sender.Send(Opcode::kText, "\xe2", Fin::kMore);
  EXPECT_EQ(status(Opcode::kText, "a"), SendStatus::kOutOfSequence);
  EXPECT_EQ(status(Opcode::kContinuation, "a"), SendStatus::kInvalidText);
  sent += sender.Send(Opcode::kContinuation, "\x82\xac");
  EXPECT_EQ(sender.keys_used(), 2U);
  EXPECT_EQ(status(Opcode::kClose, ""), SendStatus::kSent);
  EXPECT_EQ(status(Opcode::kText, "a"), SendStatus::kNotOpen);
  DeflateApplication receiver(Role::kServer);
  receiver.Receive(sent);
  EXPECT_EQ(receiver.log(), "text €; ");
}

TEST(DeflateSendTest, ForgetsOnlyUnderItsOwnNoContextTakeover) {
  const Bytes data = Random(2).Binary(200);
  for (const Role role : kRoles) {
    for (const bool of_server : {false, true}) {
      DeflateApplication sender(role, {{of_server, !of_server}});
      sender.Send(Opcode::kBinary, data, Fin::kMore);
      sender.Send(Opcode::kContinuation, "");
      const Bytes again = PayloadOf(sender.Send(Opcode::kBinary, data));
      EXPECT_EQ(InflatedWithin(15, again) == data,
                of_server == (role == Role::kServer));
    }
  }
}

TEST(DeflateSendTest, KeepsToItsOwnAgreedWindow) {
  for (const Role role : kRoles) {
    for (uint8_t bits = 8; bits < 15; ++bits) {
      const Bytes half = Random(bits).Text((size_t{1} << bits) + 1);
      const auto fits = [&](Role bound) {
        DeflateSetup setup;
        (bound == Role::kServer ? setup.agreed.server_max_window_bits
                                : setup.agreed.client_max_window_bits) = bits;
        const Bytes frame =
            DeflateApplication(role, setup).Send(Opcode::kText, half + half);
        return InflatedWithin(bits, PayloadOf(frame)) == half + half;
      };
      EXPECT_TRUE(fits(role)) << int{bits};
      EXPECT_FALSE(fits(PeerOf(role))) << int{bits};
    }
  }
}

TEST(DeflateSendTest, WorstDataFitsItsRoomAndMemoryUnderEachOption) {
  Bytes data = Random(3).Binary(70000);
  // These take nine bits in a fixed block.
  for (char& byte : data) byte = static_cast<char>(byte | '\x90');
  data.replace(30000, 40000, Random(4).Binary(40000));
  const ZlibOptions all[] = {{0, 9, 1},  {0, 15, 9}, {1, 9, 9},
                             {1, 15, 1}, {6, 9, 1},  {9, 15, 9}};
  const size_t sizes[] = {1, 2, 125, 126, 1000, 65535, data.size()};
  for (const ZlibOptions& options : all) {
    DeflateApplication sender(Role::kClient, {.zlib = options});
    DeflateApplication receiver(Role::kServer);
    std::string expected;
    for (const size_t size : sizes) {
      receiver.Receive(sender.Send(Opcode::kBinary, data.substr(0, size)));
      expected += "binary " + data.substr(0, size) + "; ";
    }
    EXPECT_TRUE(receiver.log() == expected) << options.level;
  }
  EXPECT_EQ(MaxCompressedFrameSize(SIZE_MAX - 40), SIZE_MAX);
}

TEST(DeflateSendTest, SaysSoIfTheCodecLacksMemory) {
  std::vector<uint8_t> memory(ZlibInflater::kMemorySize + 1);
  EXPECT_TRUE(ZlibInflater(std::span(memory).subspan(1)).ok());
  ZlibInflater inflater{std::span(memory).subspan(2)};
  EXPECT_FALSE(inflater.ok());
  ZlibDeflater deflater(memory);
  DeflateConnection connection(Connection::Server(), {}, inflater, deflater);
  uint8_t output[64];
  EXPECT_EQ(connection.Send(Opcode::kText, View("a"), output).status,
            SendStatus::kCodecFailed);
  EXPECT_EQ(
      connection
          .Send(Opcode::kText, View("a"), output, Fin::kLast, Compress::kNo)
          .written,
      3U);
}

}  // namespace
}  // namespace wsfuzz::core
