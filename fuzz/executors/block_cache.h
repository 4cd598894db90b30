// Blocks of the heap that wait to be used again, each for exactly its size,
// since ASan's allocator costs more than most inputs do.

#ifndef WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_
#define WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace wsfuzz {

// For one thread only. The lists lie outside the blocks, which may be poisoned
// or tiny, so that LeakSanitizer can follow them. `Free` takes a block back.
template <size_t kSizeBound, void (*Free)(void*)>
class BlockCache {
 public:
  // Null if it has none.
  void* Take(size_t size) {
    if (size >= kSizeBound || stacks_[size].count == 0) return nullptr;
    Stack& stack = stacks_[size];
    bytes_ -= HeapBytes(size);
    return std::exchange(stack.blocks[--stack.count], nullptr);
  }

  void Give(void* block, size_t size) {
    if (size >= kSizeBound) return Free(block);
    if (bytes_ > kMostBytes) Clear();
    Stack& stack = stacks_[size];
    if (stack.count == stack.capacity && !Grow(stack)) return Free(block);
    stack.blocks[stack.count++] = block;
    bytes_ += HeapBytes(size);
  }

  // How much of the heap the waiting blocks and their lists take.
  size_t bytes() const { return bytes_; }

  // The allocator rounds an empty block up to one byte.
  static size_t HeapBytes(size_t size) { return std::max<size_t>(size, 1); }

 private:
  struct Stack {
    void** blocks;
    uint32_t count;
    uint32_t capacity;
  };

  static constexpr size_t kMostBytes = 16 << 20;
  static constexpr uint32_t kMostOfOneSize = 4096;

  // It uses malloc, since operator new may be what is served from here.
  [[gnu::noinline]] bool Grow(Stack& stack) {
    const uint32_t capacity = std::max(2U, 2 * stack.capacity);
    if (capacity > kMostOfOneSize) return false;
    void* blocks = std::realloc(stack.blocks, capacity * sizeof(void*));
    if (!blocks) return false;
    bytes_ += (capacity - stack.capacity) * sizeof(void*);
    stack = {static_cast<void**>(blocks), stack.count, capacity};
    return true;
  }

  // Sizes that were wanted once must not crowd out those that are wanted now.
  [[gnu::noinline]] void Clear() {
    for (size_t size = 0; size < kSizeBound; ++size) {
      while (void* block = Take(size)) Free(block);
      std::free(std::exchange(stacks_[size], {}).blocks);
    }
    bytes_ = 0;
  }

  Stack stacks_[kSizeBound] = {};
  size_t bytes_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_
