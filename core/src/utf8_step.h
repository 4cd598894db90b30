// UTF-8, one byte at a time (RFC 3629, 4). This is the definition: the bulk
// loops only skip over text that it would accept.

#ifndef WSFUZZ_CORE_SRC_UTF8_STEP_H_
#define WSFUZZ_CORE_SRC_UTF8_STEP_H_

#include <cstdint>

#include "wsfuzz/core/utf8.h"

namespace wsfuzz::core {

constexpr Utf8State StateAfterLead(uint8_t byte) {
  if (byte <= 0x7F) return Utf8State::kComplete;
  if (byte <= 0xC1) return Utf8State::kInvalid;  // A continuation, or overlong.
  if (byte <= 0xDF) return Utf8State::kNeedOne;
  if (byte == 0xE0) return Utf8State::kAfterE0;
  if (byte == 0xED) return Utf8State::kAfterED;
  if (byte <= 0xEF) return Utf8State::kNeedTwo;
  if (byte == 0xF0) return Utf8State::kAfterF0;
  if (byte <= 0xF3) return Utf8State::kNeedThree;
  if (byte == 0xF4) return Utf8State::kAfterF4;
  return Utf8State::kInvalid;
}

// B-03
constexpr Utf8State NextUtf8State(Utf8State state, uint8_t byte) {
  const auto expect = [byte](uint8_t low, uint8_t high, Utf8State next) {
    return byte >= low && byte <= high ? next : Utf8State::kInvalid;
  };
  switch (state) {
    case Utf8State::kComplete:
      return StateAfterLead(byte);
    case Utf8State::kNeedOne:
      return expect(0x80, 0xBF, Utf8State::kComplete);
    case Utf8State::kNeedTwo:
      return expect(0x80, 0xBF, Utf8State::kNeedOne);
    case Utf8State::kNeedThree:
      return expect(0x80, 0xBF, Utf8State::kNeedTwo);
    case Utf8State::kAfterE0:  // Not overlong.
      return expect(0xA0, 0xBF, Utf8State::kNeedOne);
    case Utf8State::kAfterED:  // Not a surrogate.
      return expect(0x80, 0x9F, Utf8State::kNeedOne);
    case Utf8State::kAfterF0:  // Not overlong.
      return expect(0x90, 0xBF, Utf8State::kNeedTwo);
    case Utf8State::kAfterF4:  // Not above U+10FFFF.
      return expect(0x80, 0x8F, Utf8State::kNeedTwo);
    case Utf8State::kInvalid:
      break;
  }
  return Utf8State::kInvalid;
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_UTF8_STEP_H_
