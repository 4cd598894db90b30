// The codec of permessage-deflate, on zlib. Link wsfuzz::zlib for it.
//
// zlib keeps all its state in `memory`, and never uses the heap. The memory may
// be uninitialized and have any alignment. The caller leaves it alone while the
// object is in use, and nothing needs releasing afterwards.

#ifndef WSFUZZ_CORE_ZLIB_CODEC_H_
#define WSFUZZ_CORE_ZLIB_CODEC_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/deflate_codec.h"

namespace wsfuzz::core {

struct ZlibStream;

class ZlibInflater final : public Inflater {
 public:
  static constexpr size_t kMemorySize = size_t{42} << 10;

  explicit ZlibInflater(std::span<uint8_t> memory);
  ZlibInflater(const ZlibInflater&) = delete;
  ZlibInflater& operator=(const ZlibInflater&) = delete;

  // False if the memory is too small. Every stream then counts as corrupt.
  bool ok() const { return stream_ != nullptr; }

  Progress Inflate(std::span<const uint8_t> input,
                   std::span<uint8_t> output) override;
  bool EndMessage() override;
  void Forget() override;

 private:
  ZlibStream* stream_;
};

// As for zlib's deflateInit2().
struct ZlibOptions {
  int level = 6;         // From 0 to 9.
  int window_bits = 15;  // From 9 to 15. A smaller agreed window prevails.
  int memory_level = 8;  // From 1 to 9.
};

// With too little memory or an option out of range, a compressed send returns
// SendStatus::kCodecFailed. The memory is not touched before the first.
class ZlibDeflater final : public Deflater {
 public:
  static constexpr size_t MemorySize(const ZlibOptions& options = {}) {
    return (size_t{4} << options.window_bits) +
           (size_t{576} << options.memory_level) + (size_t{8} << 10);
  }

  explicit ZlibDeflater(std::span<uint8_t> memory,
                        const ZlibOptions& options = {})
      : memory_(memory), options_(options) {}
  ZlibDeflater(const ZlibDeflater&) = delete;
  ZlibDeflater& operator=(const ZlibDeflater&) = delete;

  void Restart(int window_bits) override;
  size_t Deflate(std::span<const uint8_t> data,
                 std::span<uint8_t> output) override;

 private:
  std::span<uint8_t> memory_;
  ZlibOptions options_;
  ZlibStream* stream_ = nullptr;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_ZLIB_CODEC_H_
