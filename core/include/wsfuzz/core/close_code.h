// Status codes of Close frames (RFC 6455, 7.4).

#ifndef WSFUZZ_CORE_CLOSE_CODE_H_
#define WSFUZZ_CORE_CLOSE_CODE_H_

#include <cstdint>

namespace wsfuzz::core {

inline constexpr uint16_t kCloseNormal = 1000;
inline constexpr uint16_t kCloseGoingAway = 1001;
inline constexpr uint16_t kCloseProtocolError = 1002;
inline constexpr uint16_t kCloseInvalidText = 1007;
inline constexpr uint16_t kCloseTooBig = 1009;

// These two are reported to the application and never sent.
inline constexpr uint16_t kCloseNoCode = 1005;
inline constexpr uint16_t kCloseTransportLost = 1006;

// Whether `code` may appear on the wire: the RFC's codes, IANA's 1012 to 1014,
// and the ranges for libraries and applications.
constexpr bool IsValidCloseCode(uint16_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
         (code >= 3000 && code <= 4999);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_CLOSE_CODE_H_
