// Validating one piece of a text. The bulk loop takes the whole characters in
// the middle. Single steps take the cut ones at both ends, and find the
// offending byte if the loop objects.

#ifndef WSFUZZ_CORE_SRC_UTF8_PIECE_H_
#define WSFUZZ_CORE_SRC_UTF8_PIECE_H_

#include <cstddef>
#include <cstdint>

#include "kernel_dispatch.h"
#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/mask.h"
#include "wsfuzz/core/utf8.h"

namespace wsfuzz::core {

// A piece of text under `key`. It is unmasked to `out`, unless that is null.
// `out` is `in` or does not overlap it.
struct TextPiece {
  uint8_t operator[](size_t index) const { return in[index] ^ key[index]; }

  const uint8_t* in;
  uint8_t* out;
  size_t size;
  MaskKey key;
};

// The general case of ValidatePiece().
Utf8Progress ValidateInParts(Kernels kernels, Utf8State state,
                             const TextPiece& piece);

// Unmasks and judges `size` bytes from `start`, as whole characters. If they
// are not valid, they stay masked.
[[gnu::always_inline]] inline bool AcceptRun(Kernels kernels,
                                             const TextPiece& piece,
                                             size_t start, size_t size) {
  uint8_t* const out = piece.out != nullptr ? piece.out + start : nullptr;
  const MaskKey key = piece.key.After(start);
  if (UnmaskWholeText(kernels, piece.in + start, out, size, key)) return true;
  if (out != nullptr) Mask(kernels, {out, size}, key);
  return false;
}

[[gnu::always_inline]] inline Utf8Progress ValidatePiece(
    Kernels kernels, Utf8State state, const TextPiece& piece) {
  if (piece.size == 0) return {0, state};
  // Most pieces have no cut character at either end.
  if (state == Utf8State::kComplete && piece[piece.size - 1] < 0x80 &&
      AcceptRun(kernels, piece, 0, piece.size)) {
    return {piece.size, state};
  }
  // A copy, so that only this branch needs the piece in memory.
  return ValidateInParts(kernels, state,
                         {piece.in, piece.out, piece.size, piece.key});
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_UTF8_PIECE_H_
