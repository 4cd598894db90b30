// Masking in ordinary registers, for what is too short for a vector.

#ifndef WSFUZZ_CORE_SRC_MASK_WORDS_H_
#define WSFUZZ_CORE_SRC_MASK_WORDS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "wsfuzz/core/mask.h"

namespace wsfuzz::core {

// The key twice over, to mask eight bytes.
inline uint64_t WideKey(MaskKey key) {
  return uint64_t{key.word()} << 32 | key.word();
}

// Masks one word at any alignment, and moves both pointers past it.
template <typename Word>
void MaskWord(const uint8_t*& in, uint8_t*& out, Word key) {
  Word word;
  std::memcpy(&word, in, sizeof(word));
  word ^= key;
  std::memcpy(out, &word, sizeof(word));
  in += sizeof(word);
  out += sizeof(word);
}

inline constexpr size_t kShortSize = 32;

// Masks fewer than kShortSize bytes.
[[gnu::always_inline]] inline void MaskShort(const uint8_t* in, uint8_t* out,
                                             size_t size, MaskKey key) {
  if (size >= 16) {
    MaskWord(in, out, WideKey(key));
    MaskWord(in, out, WideKey(key));
  }
  if ((size & 8) != 0) MaskWord(in, out, WideKey(key));
  if (size % 8 == 0) return;
  if ((size & 4) != 0) MaskWord(in, out, key.word());
  if ((size & 2) != 0) {
    MaskWord(in, out, key[0]);
    MaskWord(in, out, key[1]);
  }
  if ((size & 1) != 0) MaskWord(in, out, key[size - 1]);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_MASK_WORDS_H_
