// The kernels for any processor, eight bytes at a time.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernel_paths.h"
#include "mask_words.h"
#include "utf8_step.h"

namespace wsfuzz::core::portable {
namespace {

constexpr uint64_t kTopBits = 0x8080808080808080;

// NextUtf8State() as a shift-based automaton, after Per Vognsen: a byte's row
// holds the next state for every state, and a state is its own place in a row.
constexpr unsigned kStateWidth = 6;
constexpr uint64_t kStateBits = (1 << kStateWidth) - 1;
constexpr std::array<uint64_t, 256> kRows = [] {
  std::array<uint64_t, 256> rows = {};
  for (unsigned byte = 0; byte < rows.size(); ++byte) {
    for (unsigned state = 0;
         state <= static_cast<unsigned>(Utf8State::kInvalid); ++state) {
      const auto next = static_cast<uint64_t>(NextUtf8State(
          static_cast<Utf8State>(state), static_cast<uint8_t>(byte)));
      rows[byte] |= (next * kStateWidth) << (state * kStateWidth);
    }
  }
  return rows;
}();

// Only the low bits of the result count, and they are zero between characters.
uint64_t Advance(uint64_t state, uint8_t byte) {
  return kRows[byte] >> (state & kStateBits);
}

}  // namespace

void Mask(const uint8_t* in, uint8_t* out, size_t size, MaskKey key) {
  const uint64_t wide_key = WideKey(key);
  for (; size >= kShortSize; size -= kShortSize) {
    // All loads come first, which lets a compiler use the vectors it has.
    uint64_t words[kShortSize / 8];
    std::memcpy(words, in, sizeof(words));
    for (uint64_t& word : words) word ^= wide_key;
    std::memcpy(out, words, sizeof(words));
    in += sizeof(words);
    out += sizeof(words);
  }
  MaskShort(in, out, size, key);
}

bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size, MaskKey key) {
  const uint64_t wide_key = WideKey(key);

  // Leading ASCII needs only a look at its top bits.
  size_t at = 0;
  for (; size - at >= 16; at += 16) {
    uint64_t low;
    uint64_t high;
    std::memcpy(&low, in + at, 8);
    std::memcpy(&high, in + at + 8, 8);
    low ^= wide_key;
    high ^= wide_key;
    if (((low | high) & kTopBits) != 0) break;
    if (out == nullptr) continue;
    std::memcpy(out + at, &low, 8);
    std::memcpy(out + at + 8, &high, 8);
  }

  uint64_t state = 0;
  for (; size - at >= 8; at += 8) {
    uint64_t word;
    std::memcpy(&word, in + at, 8);
    word ^= wide_key;
    if (out != nullptr) std::memcpy(out + at, &word, 8);
    if (((word & kTopBits) | (state & kStateBits)) == 0) continue;

    uint8_t bytes[8];
    std::memcpy(bytes, &word, 8);
#pragma GCC unroll 8
    for (const uint8_t byte : bytes) state = Advance(state, byte);
  }
  for (; at < size; ++at) {
    const uint8_t byte = in[at] ^ key[at];
    if (out != nullptr) out[at] = byte;
    state = Advance(state, byte);
  }
  return (state & kStateBits) == 0;
}

}  // namespace wsfuzz::core::portable
