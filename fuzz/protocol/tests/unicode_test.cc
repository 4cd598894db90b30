#include "fuzz/protocol/unicode.h"

#include <gtest/gtest.h>

#include <bitset>
#include <map>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/tests/hex.h"

namespace wsfuzz {
namespace {

// RFC 3629, section 3, with the bytes packed into one number, the last lowest.
uint32_t PackedEncoding(uint32_t c) {
  const uint32_t low = (c & 0x3f) | (c >> 6 & 0x3f) << 8;
  if (c < 0x80) return c;
  if (c < 0x800) return 0xc080 | low;
  if (c < 0x10000) return 0xe08080 | c >> 12 << 16 | low;
  return 0xf0808080 | c >> 18 << 24 | (c >> 12 & 0x3f) << 16 | low;
}

// For each unfinished character, packed, the bytes that may follow it.
using Successors = std::map<uint32_t, std::bitset<256>>;

Successors SuccessorsByDefinition() {
  Successors successors;
  // The last byte takes all 64 values or none, so step by that many.
  for (uint32_t c = 0; c <= 0x10ffff; c += 64) {
    if (c >= 0xd800 && c <= 0xdfff) continue;
    uint32_t packed = PackedEncoding(c);
    successors[packed >> 8] |= std::bitset<256>(UINT64_MAX) << (packed & 0xff);
    while ((packed >>= 8) != 0) successors[packed >> 8].set(packed & 0xff);
  }
  return successors;
}

// Between characters the reader has no memory, so this is every transition.
TEST(Utf8Reader, TakesJustTheBytesThatContinueAScalarValue) {
  const Successors successors = SuccessorsByDefinition();
  for (const auto& [prefix, allowed] : successors) {
    Bytes bytes;
    for (uint32_t rest = prefix; rest != 0; rest >>= 8) {
      bytes.insert(bytes.begin(), static_cast<uint8_t>(rest));
    }
    Utf8Reader before;
    ASSERT_EQ(before.Read(bytes), bytes.size()) << Hex(bytes);
    ASSERT_EQ(before.inside_character(), prefix != 0) << Hex(bytes);
    const bool is_last = !successors.contains(prefix << 8 | 0x80) &&
                         !successors.contains(prefix << 8 | 0xbf);
    for (uint32_t next = 0; next < 256; ++next) {
      Utf8Reader reader = before;
      const auto byte = static_cast<uint8_t>(next);
      const bool taken = reader.Read({&byte, 1}) == 1;
      const bool ends = prefix == 0 ? next < 0x80 : is_last;
      if (taken != allowed[next] ||
          (taken && reader.inside_character() == ends)) {
        FAIL() << Hex(bytes) << " then " << Hex({&byte, 1});
      }
    }
  }
}

TEST(Utf8Reader, SeesAFaultAnywhereInARunOfAscii) {
  for (size_t at = 0; at < 24; ++at) {
    Bytes text(32, 'a');
    text[at] = 0x80;
    EXPECT_EQ(Utf8Reader().Read(text), at);
    text[at] = 0xc3;
    EXPECT_EQ(Utf8Reader().Read(text), at + 1);
  }
}

TEST(Utf8Reader, AWholeTextEndsBetweenCharacters) {
  EXPECT_TRUE(IsUtf8({}));
  EXPECT_TRUE(IsUtf8(FromHex("f48fbfbf 61 c280 e0a080")));
  EXPECT_FALSE(IsUtf8(FromHex("61 e282")));
  EXPECT_FALSE(IsUtf8(FromHex("f48fbfbf c080")));
}

TEST(AppendUtf8, WritesShortestAndOverlongForms) {
  Bytes text;
  for (const uint32_t c :
       {0U, 0x7fU, 0x80U, 0x7ffU, 0x800U, 0xffffU, 0x10000U, 0x110000U}) {
    AppendUtf8(text, c, ShortestUtf8Width(c));
  }
  AppendUtf8(text, '/', 3);
  EXPECT_EQ(text,
            FromHex("00 7f c280 dfbf e0a080 efbfbf f0908080 f4908080 e080af"));
}

}  // namespace
}  // namespace wsfuzz
