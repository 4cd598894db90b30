// Every rule that a payload can break, received or about to be sent.

#ifndef WSFUZZ_CORE_SRC_PAYLOAD_RULES_H_
#define WSFUZZ_CORE_SRC_PAYLOAD_RULES_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wire.h"
#include "wsfuzz/core/close_code.h"
#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/rule.h"
#include "wsfuzz/core/utf8.h"

namespace wsfuzz::core {

struct PayloadVerdict {
  Rule rule = Rule::kNone;
  // The bytes up to and including the one that breaks `rule`. Zero if an empty
  // piece breaks it.
  size_t size = 0;
};

// Judges a piece of text of `size` bytes by how far validation got.
inline PayloadVerdict JudgeText(Utf8Progress progress, size_t size,
                                bool ends_text) {
  if (progress.valid < size) {
    return {Rule::kInvalidUtf8, progress.valid + 1};  // M-08
  }
  if (ends_text && progress.state != Utf8State::kComplete) {
    return {Rule::kInvalidUtf8, size};  // M-08
  }
  return {};
}

// Judges as much of a Close's body as has come (RFC 6455, 5.5.1).
inline PayloadVerdict JudgeCloseBody(Kernels kernels,
                                     std::span<const uint8_t> body,
                                     bool is_whole) {
  if (body.size() < kCloseCodeSize) return {};
  if (!IsValidCloseCode(LoadBigEndian16(body.data()))) {
    return {Rule::kInvalidCloseCode, kCloseCodeSize};  // M-07, M-06
  }
  const auto reason = body.subspan(kCloseCodeSize);
  const PayloadVerdict verdict =
      JudgeText(ValidateUtf8(kernels, Utf8State::kComplete, reason),
                reason.size(), is_whole);
  return {verdict.rule, kCloseCodeSize + verdict.size};
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_PAYLOAD_RULES_H_
