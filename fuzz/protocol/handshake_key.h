// The key of an opening handshake and its accept value (RFC 6455, 4.2.2), with
// the harness's own base64 and SHA-1.

#ifndef WSFUZZ_FUZZ_PROTOCOL_HANDSHAKE_KEY_H_
#define WSFUZZ_FUZZ_PROTOCOL_HANDSHAKE_KEY_H_

#include <string>
#include <string_view>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string Base64(ByteView bytes);
// Whether it is the base64 of 16 bytes, whatever its padding bits are.
bool IsHandshakeKey(std::string_view text);
std::string AcceptValue(std::string_view key);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_HANDSHAKE_KEY_H_
