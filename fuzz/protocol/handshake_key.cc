#include "fuzz/protocol/handshake_key.h"

#include <array>
#include <bit>

namespace wsfuzz {
namespace {

// FIPS 180-4, 6.1.
Bytes Sha1(Bytes message) {
  const uint64_t bits = uint64_t{8} * message.size();
  message.push_back(0x80);
  while (message.size() % 64 != 56) message.push_back(0);
  AppendBigEndian(message, bits, 8);

  std::array<uint32_t, 5> hash = {0x67452301, 0xefcdab89, 0x98badcfe,
                                  0x10325476, 0xc3d2e1f0};
  for (ByteCursor blocks(message); !blocks.empty();) {
    uint32_t words[80];
    auto [a, b, c, d, e] = hash;
    for (int t = 0; t < 80; ++t) {
      words[t] = t < 16 ? static_cast<uint32_t>(blocks.BigEndian(4))
                        : std::rotl(words[t - 3] ^ words[t - 8] ^
                                        words[t - 14] ^ words[t - 16],
                                    1);
      const uint32_t mixed = t < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                             : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                             : t < 60
                                 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                                 : (b ^ c ^ d) + 0xca62c1d6;
      const uint32_t next = std::rotl(a, 5) + mixed + e + words[t];
      e = d;
      d = c;
      c = std::rotl(b, 30);
      b = a;
      a = next;
    }
    hash = {hash[0] + a, hash[1] + b, hash[2] + c, hash[3] + d, hash[4] + e};
  }
  Bytes digest;
  for (const uint32_t word : hash) AppendBigEndian(digest, word, 4);
  return digest;
}

}  // namespace

std::string Base64(ByteView bytes) {
  std::string text;
  for (ByteCursor rest(bytes); !rest.empty();) {
    const ByteView group = rest.Take(3);
    const uint64_t bits = ByteCursor(group).BigEndian(3);
    for (size_t i = 0; i < 4; ++i) {
      text +=
          i <= group.size() ? kBase64Digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

bool IsHandshakeKey(std::string_view text) {
  return text.size() == 24 && text.ends_with("==") &&
         text.find_first_not_of(kBase64Digits) == 22;
}

std::string AcceptValue(std::string_view key) {
  Bytes message = ToBytes(AsBytes(key));
  Append(message, AsBytes("258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
  return Base64(Sha1(std::move(message)));
}

}  // namespace wsfuzz
