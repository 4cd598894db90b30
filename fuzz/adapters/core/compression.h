// What the core's adapter needs once compression is agreed: the codec and the
// buffers, all in the host's memory.

#ifndef WSFUZZ_FUZZ_ADAPTERS_CORE_COMPRESSION_H_
#define WSFUZZ_FUZZ_ADAPTERS_CORE_COMPRESSION_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "host.h"
#include "wsfuzz/core/zlib_codec.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz::core {

// Large blocks are dear under a sanitizer, and many connections use only one
// half of the codec. So each half takes its memory when it is first used.
class LazyCodec final : public Inflater, public Deflater {
 public:
  explicit LazyCodec(wsfuzz_host* host) : host_(host) {}

  Progress Inflate(std::span<const uint8_t> input,
                   std::span<uint8_t> output) override;
  bool EndMessage() override;
  void Forget() override;

  void Restart(int window_bits) override;
  size_t Deflate(std::span<const uint8_t> data,
                 std::span<uint8_t> output) override;

 private:
  ZlibInflater& inflater();

  wsfuzz_host* host_;
  std::optional<Buffer> inflater_memory_;
  std::optional<Buffer> deflater_memory_;
  std::optional<ZlibInflater> inflater_;
  std::optional<ZlibDeflater> deflater_;
};

class Compression {
 public:
  Compression(wsfuzz_host* host, const wsfuzz_config& config);
  Compression(const Compression&) = delete;
  Compression& operator=(const Compression&) = delete;
  ~Compression();

  wsfuzz_host* host() const { return host_; }
  LazyCodec& codec() { return codec_; }
  // Where the core puts each inflated piece.
  std::span<uint8_t> inflated() const { return inflated_.bytes(); }

  // Adds a piece, and returns the message so far, which lasts until the next
  // call. Its size cannot be told from the input's, so the buffer grows.
  std::span<const uint8_t> Assemble(std::span<const uint8_t> piece,
                                    bool ends_message);

 private:
  wsfuzz_host* host_;
  LazyCodec codec_;
  Buffer inflated_;
  std::span<uint8_t> message_;
  size_t message_size_ = 0;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_FUZZ_ADAPTERS_CORE_COMPRESSION_H_
