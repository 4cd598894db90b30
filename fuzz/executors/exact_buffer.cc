#include "fuzz/executors/exact_buffer.h"

#include "fuzz/base/sanitizers.h"

#if WSFUZZ_HAS_HEAP_HOOKS
#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>
#endif

#include <array>
#include <cstring>
#include <new>

#include "fuzz/scenario/settings.h"

namespace wsfuzz {
namespace {

#if WSFUZZ_HAS_ASAN
void Poison(const void* memory, size_t size) { __asan_poison_memory_region(memory, size); }
void Unpoison(const void* memory, size_t size) { __asan_unpoison_memory_region(memory, size); }
#else
void Poison(const void* /*memory*/, size_t /*size*/) {}
void Unpoison(const void* /*memory*/, size_t /*size*/) {}
#endif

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

// Then it is free to be used again, for its size.
struct IdleBlocks {
  size_t count = 0;
  std::array<uint8_t*, 127> memory{};
};
std::array<IdleBlocks, kSmallBlock> idle_blocks;

size_t pooled_bytes = 0;

}  // namespace

ExactBuffer::ExactBuffer(size_t size, size_t alignment)
    : block_(nullptr), alignment_(alignment), size_(size) {
  const size_t total = alignment + size;
  if (total < kSmallBlock && idle_blocks[total].count > 0) {
    IdleBlocks& idle = idle_blocks[total];
    block_ = idle.memory[--idle.count];
    pooled_bytes -= std::max<size_t>(total, 1);
  } else {
    block_ = static_cast<uint8_t*>(operator new(total, kBoundary));
  }
  // The allocator rounds an empty block up to one byte.
  Poison(block_, size == 0 ? alignment + 1 : alignment);
  Unpoison(data(), size);
  if (total >= kSmallBlock) return;
  std::memset(data(), kUnwritten, size);
#if __has_feature(memory_sanitizer)
  __msan_allocated_memory(data(), size);
#endif
}

ExactBuffer::~ExactBuffer() {
  if (!block_) return;
  const size_t total = alignment_ + size_;
  if (total >= kSmallBlock) {
    operator delete(block_, kBoundary);
    return;
  }
  Poison(block_, total);
#if __has_feature(memory_sanitizer)
  __msan_allocated_memory(block_, total);
#endif
  pooled_bytes += std::max<size_t>(total, 1);
  const auto [memory, size] =
      std::exchange(retired_blocks[oldest_retired], {block_, total});
  oldest_retired = (oldest_retired + 1) % retired_blocks.size();
  if (!memory) return;
  IdleBlocks& idle = idle_blocks[size];
  if (idle.count < idle.memory.size()) {
    idle.memory[idle.count++] = memory;
  } else {
    pooled_bytes -= std::max<size_t>(size, 1);
    operator delete(memory, kBoundary);
  }
}

size_t ExactBuffer::PooledBytes() { return pooled_bytes; }

}  // namespace wsfuzz
