#include "wsfuzz/core/utf8.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernel_dispatch.h"
#include "utf8_step.h"

namespace wsfuzz::core {
namespace {

// A piece of text under `key`. `out` is `in`, to unmask it, or null.
struct Piece {
  uint8_t operator[](size_t index) const { return in[index] ^ key[index]; }

  const uint8_t* in;
  uint8_t* out;
  size_t size;
  MaskKey key;
};

// Takes the next byte, unless it offends.
inline bool Step(const Piece& piece, Utf8Progress& progress) {
  const uint8_t byte = piece[progress.valid];
  const Utf8State next = NextUtf8State(progress.state, byte);
  if (next == Utf8State::kInvalid) return false;
  if (piece.out != nullptr) piece.out[progress.valid] = byte;
  progress = {progress.valid + 1, next};
  return true;
}

// Where a character that the piece's end may have cut begins, at `start` or
// later. The piece's size if there is none.
inline size_t StartOfCutCharacter(const Piece& piece, size_t start) {
  for (size_t back = 1; back <= 3 && back <= piece.size - start; ++back) {
    const uint8_t byte = piece[piece.size - back];
    if (byte < 0x80) break;
    if (byte >= 0xC0) return piece.size - back;
  }
  return piece.size;
}

// The bulk loop takes the whole characters in the middle. Single steps take the
// cut ones at both ends, and find the offending byte if the loop objects.
Utf8Progress Validate(Kernels kernels, Utf8State state, Piece piece) {
  Utf8Progress progress = {0, state};
  while (progress.state != Utf8State::kComplete) {
    if (progress.valid == piece.size || !Step(piece, progress)) return progress;
  }

  const size_t start = progress.valid;
  const size_t size = StartOfCutCharacter(piece, start) - start;
  uint8_t* const out = piece.out != nullptr ? piece.out + start : nullptr;
  const MaskKey key = piece.key.After(start);
  if (UnmaskWholeText(kernels, piece.in + start, out, size, key)) {
    progress.valid += size;
  } else if (out != nullptr) {
    Mask(kernels, {out, size}, key);  // Back to how it came.
  }

  while (progress.valid < piece.size && Step(piece, progress)) {
  }
  return progress;
}

}  // namespace

Utf8Progress ValidateUtf8(Kernels kernels, Utf8State state,
                          std::span<const uint8_t> data) {
  return Validate(kernels, state, {data.data(), nullptr, data.size(), {}});
}

Utf8Progress UnmaskUtf8(Kernels kernels, Utf8State state,
                        std::span<uint8_t> data, MaskKey key) {
  return Validate(kernels, state, {data.data(), data.data(), data.size(), key});
}

}  // namespace wsfuzz::core
