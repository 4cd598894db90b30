#include "wsfuzz/core/utf8.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "utf8_piece.h"
#include "utf8_step.h"

namespace wsfuzz::core {
namespace {

// Takes the next byte, unless it offends.
inline bool Step(const TextPiece& piece, Utf8Progress& progress) {
  const uint8_t byte = piece[progress.valid];
  const Utf8State next = NextUtf8State(progress.state, byte);
  if (next == Utf8State::kInvalid) return false;
  if (piece.out != nullptr) piece.out[progress.valid] = byte;
  progress = {progress.valid + 1, next};
  return true;
}

// Where a character that the piece's end may have cut begins, at `start` or
// later. The piece's size if there is none.
inline size_t StartOfCutCharacter(const TextPiece& piece, size_t start) {
  for (size_t back = 1; back <= 3 && back <= piece.size - start; ++back) {
    const uint8_t byte = piece[piece.size - back];
    if (byte < 0x80) break;
    if (byte >= 0xC0) return piece.size - back;
  }
  return piece.size;
}

}  // namespace

Utf8Progress ValidateInParts(Kernels kernels, Utf8State state,
                             const TextPiece& piece) {
  Utf8Progress progress = {0, state};
  while (progress.state != Utf8State::kComplete) {
    if (progress.valid == piece.size || !Step(piece, progress)) return progress;
  }

  const size_t start = progress.valid;
  const size_t size = StartOfCutCharacter(piece, start) - start;
  if (AcceptRun(kernels, piece, start, size)) progress.valid += size;

  while (progress.valid < piece.size && Step(piece, progress)) {
  }
  return progress;
}

Utf8Progress ValidateUtf8(Kernels kernels, Utf8State state,
                          std::span<const uint8_t> data) {
  return ValidatePiece(kernels, state, {data.data(), nullptr, data.size(), {}});
}

Utf8Progress UnmaskUtf8(Kernels kernels, Utf8State state,
                        std::span<uint8_t> data, MaskKey key) {
  return ValidatePiece(kernels, state,
                       {data.data(), data.data(), data.size(), key});
}

}  // namespace wsfuzz::core
