#include "fuzz/protocol/frame_codec.h"

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/tests/hex.h"

namespace wsfuzz {
namespace {

TEST(FrameCodec, ReadsWritesAndDescribesHeaders) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"81 85 37fa213d", "text, 5 bytes, key 37fa213d"},
      {"00 01", "cont more, 1 byte, unmasked"},
      {"c9 7d", "ping rsv1, 125 bytes, unmasked"},
      {"bb 00", "opcode 11 rsv2 rsv3, 0 bytes, unmasked"},
      {"82 7e 007e", "binary, 126 bytes, unmasked"},
      {"88 7e 007d", "close, 125 bytes in the 16-bit form, unmasked"},
      {"8a 7f 000000000000ffff",
       "pong, 65535 bytes in the 64-bit form, unmasked"},
      {"82 7f 0000000000010000", "binary, 65536 bytes, unmasked"},
      {"82 ff ffffffffffffffff 00000000",
       "binary, 18446744073709551615 bytes, key 00000000"}};
  for (const auto& [row, description] : kCases) {
    const Bytes wire = FromHex(row);
    const Header header = ParseHeader(wire);
    EXPECT_EQ(Describe(header), description);
    EXPECT_EQ(header.size(), wire.size()) << row;
    Bytes written;
    AppendHeader(written, header);
    EXPECT_EQ(Hex(written), Hex(wire));
  }
}

TEST(FrameCodec, TakesMissingBytesAsZeros) {
  const Header header = ParseHeader(FromHex("82 fe 01"));
  EXPECT_EQ(header.length, 256U);
  EXPECT_EQ(header.length_end(), 4U);
  EXPECT_EQ(header.size(), 8U);
}

TEST(FrameCodec, MasksByTheDefinitionAtEveryOffsetAndSize) {
  const Key key = {0x10, 0x20, 0x40, 0x80};
  Bytes plain;
  for (uint8_t size = 0; size < 40; plain.push_back(size++)) {
    for (uint64_t offset = 0; offset < 9; ++offset) {
      Bytes expected = {0xee};
      for (size_t i = 0; i < size; ++i) {
        expected.push_back(plain[i] ^ key[(offset + i) % 4]);
      }
      Bytes masked = {0xee};
      AppendMasked(masked, plain, key, offset);
      ASSERT_EQ(Hex(masked), Hex(expected)) << "offset " << offset;
    }
  }
}

}  // namespace
}  // namespace wsfuzz
