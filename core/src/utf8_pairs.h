// The tables of the vector UTF-8 check. The method is from John Keiser and
// Daniel Lemire, "Validating UTF-8 In Less Than One Instruction Per Byte".
//
// Nearly every fault shows in two adjacent bytes, and in just three of their
// nibbles. Each kind of bad pair gets a bit. Each nibble looks up the kinds
// that it could be part of, and a bit that survives the AND of all three is a
// fault.

#ifndef WSFUZZ_CORE_SRC_UTF8_PAIRS_H_
#define WSFUZZ_CORE_SRC_UTF8_PAIRS_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace wsfuzz::core {

// A set of nibble values, one bit each.
consteval uint16_t Nibbles(unsigned low, unsigned high) {
  return static_cast<uint16_t>((2U << high) - (1U << low));
}

struct PairKind {
  uint16_t first_high;
  uint16_t first_low;
  uint16_t second_high;
};

inline constexpr uint16_t kAnyNibble = Nibbles(0x0, 0xF);
inline constexpr uint16_t kAsciiNibble = Nibbles(0x0, 0x7);
inline constexpr uint16_t kContinuationNibble = Nibbles(0x8, 0xB);
inline constexpr uint16_t kLeadNibble = Nibbles(0xC, 0xF);

inline constexpr PairKind kPairKinds[8] = {
    // A lead byte that nothing continues.
    {kLeadNibble, kAnyNibble, kAsciiNibble | kLeadNibble},
    // A continuation of ASCII.
    {kAsciiNibble, kAnyNibble, kContinuationNibble},
    // Overlong in two bytes: C0 or C1.
    {Nibbles(0xC, 0xC), Nibbles(0x0, 0x1), kContinuationNibble},
    // Overlong in three: E0, then 80 to 9F.
    {Nibbles(0xE, 0xE), Nibbles(0x0, 0x0), Nibbles(0x8, 0x9)},
    // A surrogate: ED, then A0 to BF.
    {Nibbles(0xE, 0xE), Nibbles(0xD, 0xD), Nibbles(0xA, 0xB)},
    // Overlong in four, or too large: F0 or F5 to FF, then 80 to 8F.
    {Nibbles(0xF, 0xF), Nibbles(0x0, 0x0) | Nibbles(0x5, 0xF),
     Nibbles(0x8, 0x8)},
    // Too large: F4 to FF, then 90 to BF.
    {Nibbles(0xF, 0xF), Nibbles(0x4, 0xF), Nibbles(0x9, 0xB)},
    // Two continuations. This must be so in a character's third and fourth
    // byte and nowhere else, so the kernels flip this top bit there.
    {kContinuationNibble, kAnyNibble, kContinuationNibble},
};

// Sixteen entries, repeated to fill the widest vector.
using NibbleTable = std::array<uint8_t, 64>;

consteval NibbleTable TableOf(uint16_t PairKind::*nibble) {
  NibbleTable table = {};
  for (size_t entry = 0; entry < table.size(); ++entry) {
    for (unsigned kind = 0; kind < 8; ++kind) {
      if (((kPairKinds[kind].*nibble >> (entry % 16)) & 1) != 0) {
        table[entry] |= static_cast<uint8_t>(1U << kind);
      }
    }
  }
  return table;
}

alignas(64) inline constexpr NibbleTable kByFirstHigh =
    TableOf(&PairKind::first_high);
alignas(64) inline constexpr NibbleTable kByFirstLow =
    TableOf(&PairKind::first_low);
alignas(64) inline constexpr NibbleTable kBySecondHigh =
    TableOf(&PairKind::second_high);

// Subtracted with saturation, these leave the top bit set just in a byte that
// leads at least three bytes, or four.
inline constexpr char kLeadsThreeBias = 0xE0 - 0x80;
inline constexpr char kLeadsFourBias = 0xF0 - 0x80;

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_UTF8_PAIRS_H_
