// The key and the accept value (RFC 6455, 4.1 and 4.2.2).

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sha1.h"
#include "wsfuzz/core/handshake_checks.h"

namespace wsfuzz::core {
namespace {

// RFC 4648, 4.
template <size_t kBytes>
Base64<kBytes> EncodeBase64(const std::array<uint8_t, kBytes>& bytes) {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Base64<kBytes> encoded;
  char* out = encoded.text.data();
  for (size_t i = 0; i < kBytes; i += 3) {
    const size_t left = kBytes - i;
    const uint32_t group = uint32_t{bytes[i]} << 16 |
                           (left > 1 ? uint32_t{bytes[i + 1]} << 8 : 0) |
                           (left > 2 ? uint32_t{bytes[i + 2]} : 0);
    *out++ = kAlphabet[group >> 18];
    *out++ = kAlphabet[group >> 12 & 63];
    *out++ = left > 1 ? kAlphabet[group >> 6 & 63] : '=';
    *out++ = left > 2 ? kAlphabet[group & 63] : '=';
  }
  return encoded;
}

}  // namespace

HandshakeKey KeyFor(const Nonce& nonce) { return EncodeBase64(nonce); }

AcceptValue AcceptValueFor(std::string_view key) {
  Sha1 sha1;
  sha1.Add(key);  // H-04: as it was sent, not decoded.
  sha1.Add("258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  return EncodeBase64(sha1.Finish());
}

}  // namespace wsfuzz::core
