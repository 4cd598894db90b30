#include "fuzz/executors/exact_buffer.h"

#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>

#include <array>
#include <cstring>
#include <new>

#include "fuzz/scenario/settings.h"

namespace wsfuzz {
namespace {

constexpr std::align_val_t kBoundary{kAlignments};
// What a fresh buffer holds, so that reading it unwritten is repeatable.
constexpr uint8_t kUnwritten = 0xbe;

// One idle block of each small size, poisoned while it waits.
std::array<uint8_t*, 512> idle_blocks;

}  // namespace

ExactBuffer::ExactBuffer(size_t size, size_t alignment)
    : block_(nullptr), alignment_(alignment), size_(size) {
  const size_t total = alignment + size;
  if (total < idle_blocks.size()) std::swap(block_, idle_blocks[total]);
  if (!block_) block_ = static_cast<uint8_t*>(operator new(total, kBoundary));
  // The allocator rounds an empty block up to one byte.
  ASAN_POISON_MEMORY_REGION(block_, size == 0 ? alignment + 1 : alignment);
  ASAN_UNPOISON_MEMORY_REGION(data(), size);
  if (total >= idle_blocks.size()) return;
  std::memset(data(), kUnwritten, size);
#if __has_feature(memory_sanitizer)
  __msan_allocated_memory(data(), size);
#endif
}

ExactBuffer::~ExactBuffer() {
  if (!block_) return;
  const size_t total = alignment_ + size_;
  if (total >= idle_blocks.size() || idle_blocks[total]) {
    operator delete(block_, kBoundary);
    return;
  }
  ASAN_POISON_MEMORY_REGION(block_, total);
  idle_blocks[total] = block_;
}

}  // namespace wsfuzz
