// Unmasking a short payload with no loop and no call: one block from its start
// and one up to its end, which overlap as its size requires.

#ifndef WSFUZZ_CORE_SRC_MASK_ENDS_H_
#define WSFUZZ_CORE_SRC_MASK_ENDS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "wsfuzz/core/mask.h"

namespace wsfuzz::core {

// The compiler splits a vector that the function's target has no register for.
using Vector16 = uint32_t __attribute__((vector_size(16)));
using Vector32 = uint32_t __attribute__((vector_size(32)));

enum class Content : bool { kAnyBytes, kAsciiOnly };

template <typename Vector>
[[gnu::always_inline]] inline bool HasTopBit(const Vector& bytes) {
  const Vector top_bits = bytes & 0x80808080;
  uint64_t words[sizeof(Vector) / 8];
  std::memcpy(words, &top_bits, sizeof(words));
  uint64_t any = 0;
#pragma GCC unroll 4
  for (const uint64_t word : words) any |= word;
  return any != 0;
}

// For a `size` of kBlock to twice that. Both blocks are loaded before either is
// stored, so that the overlap is not unmasked twice.
template <size_t kBlock, typename Vector, Content kContent>
[[gnu::always_inline]] inline bool UnmaskEnds(uint8_t* data, size_t size,
                                              MaskKey key) {
  constexpr size_t kCount = kBlock / sizeof(Vector);
  uint8_t* const last = data + size - kBlock;
  const MaskKey last_key = key.After(size);
  Vector front[kCount];
  Vector back[kCount];
  Vector all = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i) {
    std::memcpy(&front[i], data + i * sizeof(Vector), sizeof(Vector));
    std::memcpy(&back[i], last + i * sizeof(Vector), sizeof(Vector));
    front[i] ^= key.word();
    back[i] ^= last_key.word();
    all |= front[i] | back[i];
  }
  if (kContent == Content::kAsciiOnly && HasTopBit(all)) [[unlikely]] {
    return false;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i) {
    std::memcpy(data + i * sizeof(Vector), &front[i], sizeof(Vector));
    std::memcpy(last + i * sizeof(Vector), &back[i], sizeof(Vector));
  }
  return true;
}

// Unmasks 16 to 128 bytes in place. Returns false, and changes nothing, for any
// other size or for bytes that `kContent` excludes.
template <typename Vector, Content kContent>
[[gnu::always_inline]] inline bool UnmaskSmall(uint8_t* data, size_t size,
                                               MaskKey key) {
  if (size > 64) {
    return size <= 128 && UnmaskEnds<64, Vector, kContent>(data, size, key);
  }
  if (size > 32) return UnmaskEnds<32, Vector, kContent>(data, size, key);
  return size >= 16 && UnmaskEnds<16, Vector16, kContent>(data, size, key);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_MASK_ENDS_H_
