// How the fields of a frame lie in its bytes (RFC 6455, 5.2).

#ifndef WSFUZZ_CORE_SRC_WIRE_H_
#define WSFUZZ_CORE_SRC_WIRE_H_

#include <cstddef>
#include <cstdint>

namespace wsfuzz::core {

// Byte 0.
inline constexpr uint8_t kFinBit = 0x80;
inline constexpr uint8_t kRsvBits = 0x70;
inline constexpr uint8_t kRsv1Bit = 0x40;
inline constexpr uint8_t kOpcodeBits = 0x0F;

// Byte 1. Two of its lengths announce a longer field.
inline constexpr uint8_t kMaskBit = 0x80;
inline constexpr uint8_t kLengthBits = 0x7F;
inline constexpr uint8_t kLength16Follows = 126;
inline constexpr uint8_t kLength64Follows = 127;

inline constexpr uint64_t kMaxLength7 = 125;
inline constexpr uint64_t kMaxLength16 = 0xFFFF;

inline constexpr size_t kKeySize = 4;
inline constexpr size_t kCloseCodeSize = 2;

inline uint16_t LoadBigEndian16(const uint8_t* bytes) {
  return static_cast<uint16_t>(bytes[0] << 8 | bytes[1]);
}

[[gnu::always_inline]] inline uint64_t LoadBigEndian64(const uint8_t* bytes) {
  uint64_t value = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) value = value << 8 | bytes[i];
  return value;
}

inline void StoreBigEndian16(uint16_t value, uint8_t* bytes) {
  bytes[0] = static_cast<uint8_t>(value >> 8);
  bytes[1] = static_cast<uint8_t>(value);
}

inline void StoreBigEndian64(uint64_t value, uint8_t* bytes) {
  for (size_t i = 0; i < 8; ++i) {
    bytes[i] = static_cast<uint8_t>(value >> (56 - 8 * i));
  }
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_WIRE_H_
