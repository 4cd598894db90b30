#include "fuzz/executors/exact_buffer.h"

#include "fuzz/base/sanitizers.h"

#if WSFUZZ_HAS_HEAP_HOOKS
#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>
#endif

#include <array>
#include <cstring>
#include <new>

#include "fuzz/executors/block_cache.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {
namespace {

// Lets the code under test touch only [start, end) of a block of `size` bytes.
void Expose([[maybe_unused]] const uint8_t* block, [[maybe_unused]] size_t size,
            [[maybe_unused]] size_t start, [[maybe_unused]] size_t end) {
#ifdef WSFUZZ_LINKS_ASAN
  // ASan's functions take longer than a short read does, so this writes its
  // shadow itself. A byte there says how many of eight may be touched.
  constexpr uint8_t kPoisonedByUser = 0xf7;
  static const size_t kShadowOffset = [] {
    size_t scale = 0;
    size_t offset = 0;
    __asan_get_shadow_mapping(&scale, &offset);
    return offset;
  }();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* shadow = reinterpret_cast<uint8_t*>(
      reinterpret_cast<uintptr_t>(block) / 8 + kShadowOffset);
  if (start == end) {
    if (size > 0) shadow[0] = kPoisonedByUser;
    if (size > 8) std::memset(shadow, kPoisonedByUser, (size + 7) / 8);
    return;
  }
  if (start >= 8) std::memset(shadow, kPoisonedByUser, start / 8);
  if (end / 8 > start / 8)
    std::memset(shadow + start / 8, 0, end / 8 - start / 8);
  if (end % 8 != 0) shadow[end / 8] = static_cast<uint8_t>(end % 8);
#elif WSFUZZ_HAS_ASAN
  __asan_poison_memory_region(block, start == end ? size : start);
  __asan_unpoison_memory_region(block + start, end - start);
#endif
}

constexpr std::align_val_t kBoundary{kAlignments};
// What a fresh buffer holds, so that reading it unwritten is repeatable.
constexpr uint8_t kUnwritten = 0xbe;

constexpr size_t kSmallBlock = 512;

// A small block that is released waits here, poisoned, until this many more
// have been. So a pointer that is kept into it does not come to life again.
struct RetiredBlock {
  uint8_t* memory = nullptr;
  size_t size = 0;
};
std::array<RetiredBlock, 256> retired_blocks;
size_t oldest_retired = 0;
size_t retired_bytes = 0;

void FreeExactBlock(void* block) { operator delete(block, kBoundary); }

// Then it is free to be used again.
using IdleBlocks = BlockCache<kSmallBlock, FreeExactBlock>;
constinit IdleBlocks idle_blocks;

}  // namespace

void ExactBuffer::Allocate() {
  const size_t total = alignment_ + size_;
  void* block = idle_blocks.Take(total);
  block_ =
      static_cast<uint8_t*>(block ? block : operator new(total, kBoundary));
  Expose(block_, IdleBlocks::HeapBytes(total), alignment_, total);
}

ExactBuffer::ExactBuffer(ByteView bytes, size_t alignment)
    : alignment_(alignment), size_(bytes.size()) {
  Allocate();
  Fill(bytes);
}

ExactBuffer::ExactBuffer(size_t size, size_t alignment)
    : alignment_(alignment), size_(size) {
  Allocate();
  if (alignment + size >= kSmallBlock) return;
  std::memset(data(), kUnwritten, size);
#if __has_feature(memory_sanitizer)
  __msan_allocated_memory(data(), size);
#endif
}

ExactBuffer::~ExactBuffer() {
  if (!block_) return;
  const size_t total = alignment_ + size_;
  if (total >= kSmallBlock) {
    FreeExactBlock(block_);
    return;
  }
  Expose(block_, total, 0, 0);
#if __has_feature(memory_sanitizer)
  __msan_allocated_memory(block_, total);
#endif
  retired_bytes += IdleBlocks::HeapBytes(total);
  const auto [memory, size] =
      std::exchange(retired_blocks[oldest_retired], {block_, total});
  oldest_retired = (oldest_retired + 1) % retired_blocks.size();
  if (!memory) return;
  retired_bytes -= IdleBlocks::HeapBytes(size);
  idle_blocks.Give(memory, size);
}

size_t ExactBuffer::PooledBytes() {
  return retired_bytes + idle_blocks.bytes();
}

}  // namespace wsfuzz
