#include "wsfuzz/core/zlib_codec.h"

#include <zlib.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>

#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define WSFUZZ_CORE_MSAN
#endif
#endif

namespace wsfuzz::core {

// It lies at the front of the caller's memory, and zlib's blocks follow it.
struct ZlibStream : z_stream {
  std::span<uint8_t> unused;
  int window_bits;
};

namespace {

// Whether zlib refuses a distance past a smaller window depends on how the
// output is cut, so the largest is used whatever was agreed (C-07).
constexpr int kInflateWindowBits = 15;
// zlib refuses to deflate with 8 bits. It keeps 262 bytes short of its window,
// so with 9 it stays within 256 (D-08).
constexpr int kLeastDeflateWindowBits = 9;
// zlib counts in an unsigned int.
constexpr size_t kMaxZlibCount = size_t{1} << 30;

// Removes a block from the front of `memory`. Null if that is too small.
void* TakeBlock(std::span<uint8_t>& memory, size_t size) {
  void* block = memory.data();
  size_t space = memory.size();
  if (!std::align(alignof(std::max_align_t), size, block, space)) {
    return nullptr;
  }
  memory = memory.last(space - size);
  return block;
}

#ifdef WSFUZZ_CORE_MSAN
// A system's zlib does not tell the sanitizer that the arguments are set.
[[clang::no_sanitize("memory")]]
#endif
void* AllocateForZlib(void* stream, uInt count, uInt size) {
  return TakeBlock(static_cast<ZlibStream*>(stream)->unused,
                   size_t{count} * size);
}

ZlibStream* NewStream(std::span<uint8_t> memory) {
  void* const block = TakeBlock(memory, sizeof(ZlibStream));
  if (block == nullptr) return nullptr;
  auto* const stream = new (block) ZlibStream{};
  stream->zalloc = AllocateForZlib;
  stream->zfree = [](void* /*stream*/, void* /*block*/) {};
  stream->opaque = stream;
  stream->unused = memory;
  return stream;
}

// Calls inflate() or deflate(), and removes what that used from the front of
// both spans. It flushes once it has the last of the input.
int RunZlib(int (*run)(z_stream*, int), z_stream& stream,
            std::span<const uint8_t>& input, std::span<uint8_t>& output) {
  const size_t offered = std::min(input.size(), kMaxZlibCount);
  const size_t room = std::min(output.size(), kMaxZlibCount);
  stream.next_in = const_cast<uint8_t*>(input.data());
  stream.avail_in = static_cast<uInt>(offered);
  stream.next_out = output.data();
  stream.avail_out = static_cast<uInt>(room);
  const int status =
      run(&stream, offered == input.size() ? Z_SYNC_FLUSH : Z_NO_FLUSH);
  const size_t consumed = offered - stream.avail_in;
  const size_t written = room - stream.avail_out;
#ifdef WSFUZZ_CORE_MSAN
  // The sanitizer does not see what a system's zlib reads and writes.
  __msan_check_mem_is_initialized(input.data(), consumed);
  __msan_unpoison(output.data(), written);
#endif
  input = input.subspan(consumed);
  output = output.subspan(written);
  return status;
}

}  // namespace

ZlibInflater::ZlibInflater(std::span<uint8_t> memory)
    : stream_(memory.size() < kMemorySize ? nullptr : NewStream(memory)) {
  if (ok() && inflateInit2(stream_, -kInflateWindowBits) != Z_OK) {
    stream_ = nullptr;
  }
}

Inflater::Progress ZlibInflater::Inflate(std::span<const uint8_t> input,
                                         std::span<uint8_t> output) {
  if (!ok()) return {.corrupt = true};
  std::span<const uint8_t> unread = input;
  std::span<uint8_t> room = output;
  bool corrupt = false;
  do {
    const int status = RunZlib(inflate, *stream_, unread, room);
    if (status == Z_STREAM_END) {
      inflateResetKeep(stream_);  // D-06: a new stream, with the same window.
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      corrupt = true;  // D-13
    }
  } while (!corrupt && !room.empty() &&
           (!unread.empty() || stream_->avail_out == 0));
  return {.consumed = input.size() - unread.size(),
          .written = output.size() - room.size(),
          .corrupt = corrupt};
}

bool ZlibInflater::EndMessage() {
  // At a sync point, zlib waits for the first of a stored block's lengths.
  if (!ok() || inflateSyncPoint(stream_) != 1) return false;
  // An empty block would leave it as a new stream is, but for the window.
  inflateResetKeep(stream_);
  return true;
}

void ZlibInflater::Forget() { inflateReset(stream_); }

void ZlibDeflater::Restart(int window_bits) {
  const int bits = std::max(std::min(window_bits, options_.window_bits),
                            kLeastDeflateWindowBits);
  if (stream_ != nullptr && stream_->window_bits == bits) {
    deflateReset(stream_);
    return;
  }
  stream_ = NewStream(memory_);
  if (stream_ == nullptr) return;
  stream_->window_bits = bits;
  if (deflateInit2(stream_, options_.level, Z_DEFLATED, -bits,
                   options_.memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
    stream_ = nullptr;
  }
}

size_t ZlibDeflater::Deflate(std::span<const uint8_t> data,
                             std::span<uint8_t> output) {
  if (stream_ == nullptr) return 0;
  std::span<uint8_t> room = output;
  // The flush is complete only if it leaves some room unused.
  do {
    if (RunZlib(deflate, *stream_, data, room) != Z_OK) return 0;
  } while (!data.empty() || stream_->avail_out == 0);
  return output.size() - room.size();
}

}  // namespace wsfuzz::core
