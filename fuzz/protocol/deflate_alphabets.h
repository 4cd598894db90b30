// The alphabets of DEFLATE (RFC 1951, 3.2.5 to 3.2.7).

#ifndef WSFUZZ_FUZZ_PROTOCOL_DEFLATE_ALPHABETS_H_
#define WSFUZZ_FUZZ_PROTOCOL_DEFLATE_ALPHABETS_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace wsfuzz::deflate {

inline constexpr size_t kEndOfBlock = 256;
inline constexpr size_t kFirstLength = 257;
inline constexpr size_t kLiteralSymbols = 286;
inline constexpr size_t kDistanceSymbols = 30;
inline constexpr size_t kLongestCode = 15;

// The values that a symbol stands for, with the bits that follow it.
struct Range {
  size_t base = 0;
  size_t extra_bits = 0;
};

// The first two groups have no extra bit, and each later one has one more.
template <size_t kSymbols, size_t kGroup>
constexpr std::array<Range, kSymbols> RangesFrom(size_t base) {
  std::array<Range, kSymbols> ranges{};
  for (size_t i = 0; i < kSymbols; ++i) {
    ranges[i] = {base, i < kGroup ? 0 : i / kGroup - 1};
    base += size_t{1} << ranges[i].extra_bits;
  }
  return ranges;
}

inline constexpr auto kLengths = [] {
  auto ranges = RangesFrom<kLiteralSymbols - kFirstLength, 4>(3);
  ranges.back() = {258, 0};
  return ranges;
}();
inline constexpr auto kDistances = RangesFrom<kDistanceSymbols, 2>(1);

// The code-length symbols from 16 on: the last length again, zeros, more zeros.
inline constexpr size_t kFirstRepeat = 16;
inline constexpr std::array<Range, 3> kRepeats = {{{3, 2}, {3, 3}, {11, 7}}};
inline constexpr std::array<uint8_t, 19> kCodeLengthOrder = {
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

// Both fixed codes have two symbols more than may be used.
inline constexpr auto kFixedLiteralLengths = [] {
  std::array<uint8_t, kLiteralSymbols + 2> lengths{};
  for (size_t i = 0; i < lengths.size(); ++i) {
    lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
  }
  return lengths;
}();
inline constexpr auto kFixedDistanceLengths = [] {
  std::array<uint8_t, kDistanceSymbols + 2> lengths{};
  lengths.fill(5);
  return lengths;
}();

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_PROTOCOL_DEFLATE_ALPHABETS_H_
