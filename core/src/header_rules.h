// Every rule that a received header can break, in the order of its bytes.

#ifndef WSFUZZ_CORE_SRC_HEADER_RULES_H_
#define WSFUZZ_CORE_SRC_HEADER_RULES_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wire.h"
#include "wsfuzz/core/frame.h"
#include "wsfuzz/core/frame_decoder.h"
#include "wsfuzz/core/mask.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

inline Rule JudgeFirstByte(uint8_t byte, const FrameHeader& header,
                           DataFrameBounds bounds) {
  if ((byte & kRsvBits) != 0) return Rule::kReservedBit;        // F-07
  if (IsReserved(header.opcode)) return Rule::kReservedOpcode;  // F-08
  if (IsControl(header.opcode)) {
    if (!header.fin) return Rule::kFragmentedControl;  // C-03
  } else if (header.opcode == Opcode::kContinuation) {
    if (!bounds.may_continue) return Rule::kUnexpectedContinuation;  // F-03
  } else {
    if (!bounds.may_start) return Rule::kInterleavedMessage;  // F-04
  }
  return Rule::kNone;
}

// Here `header.length` is still the 7-bit field.
inline Rule JudgeSecondByte(const FrameHeader& header, Role role) {
  if (role == Role::kServer) [[likely]] {
    if (!header.masked) return Rule::kUnmaskedToServer;  // M-02
  } else {
    if (header.masked) return Rule::kMaskedToClient;
  }
  if (IsControl(header.opcode) && header.length > kMaxControlPayload) {
    return Rule::kOversizeControl;  // C-02
  }
  if (header.opcode == Opcode::kClose && header.length == 1) {
    return Rule::kOneByteClose;
  }
  return Rule::kNone;
}

// `shortest` is the least length that needs the form that was used.
inline Rule JudgeLength(const FrameHeader& header, uint64_t shortest,
                        DataFrameBounds bounds) {
  if (header.length > kMaxPayload) return Rule::kLengthTopBit;   // F-10
  if (header.length < shortest) return Rule::kNonMinimalLength;  // F-09
  if (!IsControl(header.opcode) && header.length > bounds.max_length)
      [[unlikely]] {
    return Rule::kMessageTooBig;
  }
  return Rule::kNone;
}

struct HeaderVerdict {
  // The bytes up to and including the one that completes the header or breaks
  // `rule`. Zero if more are needed to tell.
  size_t size = 0;
  Rule rule = Rule::kNone;
};

// Reads the header that `bytes` start with, as far as they go. It keeps no
// state, so a cut header is simply parsed again, and cuts cannot matter (C-07).
// `first_byte` is bytes[0], passed apart so that it can be a constant.
[[gnu::always_inline]] inline HeaderVerdict ParseHeader(
    uint8_t first_byte, std::span<const uint8_t> bytes, Role role,
    DataFrameBounds bounds, FrameHeader& header) {
  header.fin = (first_byte & kFinBit) != 0;
  header.opcode = static_cast<Opcode>(first_byte & kOpcodeBits);
  Rule rule = JudgeFirstByte(first_byte, header, bounds);
  if (rule != Rule::kNone) [[unlikely]] {
    return {1, rule};
  }

  if (bytes.size() < 2) return {};
  header.masked = (bytes[1] & kMaskBit) != 0;
  header.length = bytes[1] & kLengthBits;
  rule = JudgeSecondByte(header, role);
  if (rule != Rule::kNone) [[unlikely]] {
    return {2, rule};
  }

  // The shortest frames have the least time to spare, so they get the hints.
  size_t size = 2;
  uint64_t shortest = 0;
  if (header.length == kLength16Follows) [[unlikely]] {
    size += 2;
    if (bytes.size() < size) return {};
    header.length = LoadBigEndian16(&bytes[2]);
    shortest = kMaxLength7 + 1;
  } else if (header.length == kLength64Follows) [[unlikely]] {
    size += 8;
    if (bytes.size() < size) return {};
    header.length = LoadBigEndian64(&bytes[2]);
    shortest = kMaxLength16 + 1;
  }
  rule = JudgeLength(header, shortest, bounds);
  if (rule != Rule::kNone) [[unlikely]] {
    return {size, rule};
  }

  if (header.masked) [[likely]] {
    if (bytes.size() < size + kKeySize) return {};
    header.key = MaskKey(&bytes[size]);  // M-01
    size += kKeySize;
  }
  return {size};
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_HEADER_RULES_H_
