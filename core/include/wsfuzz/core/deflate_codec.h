// What permessage-deflate needs of a DEFLATE library (RFC 1951). zlib_codec.h
// has both halves, on zlib. Each object serves one connection.

#ifndef WSFUZZ_CORE_DEFLATE_CODEC_H_
#define WSFUZZ_CORE_DEFLATE_CODEC_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace wsfuzz::core {

// Reads one endless stream with a window of 32 KiB. After a block with BFINAL,
// the next starts at the next byte, with the same window.
class Inflater {
 public:
  struct Progress {
    size_t consumed = 0;
    size_t written = 0;
    bool corrupt = false;  // After the bytes written. No call follows.
  };

  // Goes on until `output` is full, the stream is corrupt, or all of `input` is
  // consumed and all that it stands for is written. `input` may be empty.
  virtual Progress Inflate(std::span<const uint8_t> input,
                           std::span<uint8_t> output) = 0;

  // Returns whether the last byte consumed completes the three header bits of a
  // stored block. If so, it goes on as after `00 00 ff ff`.
  virtual bool EndMessage() = 0;

  // Empties the window. It is called only between messages.
  virtual void Forget() = 0;

 protected:
  ~Inflater() = default;
};

// The most that a Deflater may make of `size` bytes. Fixed codes take nine bits
// for a byte, and the rest is for the blocks' headers.
constexpr size_t MaxDeflatedSize(size_t size) {
  const size_t growth = size / 8 + size / 64 + 32;
  return size <= SIZE_MAX - growth ? size + growth : SIZE_MAX;
}

class Deflater {
 public:
  // Empties the window. From now on no distance may pass 2^`window_bits`, which
  // is from 8 to 15. It is called before the first Deflate().
  virtual void Restart(int window_bits) = 0;

  // Compresses all of `data`, which is not empty, and ends with an empty stored
  // block. `output` has MaxDeflatedSize(data.size()) bytes. Returns how many it
  // wrote, or zero if it cannot work at all.
  virtual size_t Deflate(std::span<const uint8_t> data,
                         std::span<uint8_t> output) = 0;

 protected:
  ~Deflater() = default;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_DEFLATE_CODEC_H_
