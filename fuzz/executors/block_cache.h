// Blocks of the heap that wait to be used again, each for exactly its size,
// since ASan's allocator costs more than most inputs do.

#ifndef WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_
#define WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace wsfuzz {

// For one thread only. The links lie outside the blocks, which may be poisoned
// or tiny, so that LeakSanitizer can follow them. `Free` takes a block back.
template <size_t kSizeBound, void (*Free)(void*)>
class BlockCache {
 public:
  // Null if it has none.
  void* Take(size_t size) {
    if (size >= kSizeBound || first_of_size_[size] == 0) return nullptr;
    const Index index = first_of_size_[size];
    Link& link = links_[index];
    first_of_size_[size] = std::exchange(link.next, first_unused_);
    first_unused_ = index;
    bytes_ -= HeapBytes(size);
    return std::exchange(link.block, nullptr);
  }

  void Give(void* block, size_t size) {
    if (size >= kSizeBound) return Free(block);
    if (bytes_ > kMostBytes || (first_unused_ == 0 && last_ == kMostBlocks)) {
      Clear();
    }
    const Index index = first_unused_ == 0 ? ++last_ : first_unused_;
    first_unused_ = links_[index].next;
    links_[index] = {block, std::exchange(first_of_size_[size], index)};
    bytes_ += HeapBytes(size);
  }

  // How much of the heap the waiting blocks take.
  size_t bytes() const { return bytes_; }

  // The allocator rounds an empty block up to one byte.
  static size_t HeapBytes(size_t size) { return std::max<size_t>(size, 1); }

 private:
  using Index = uint16_t;  // Zero ends a list.
  struct Link {
    void* block;
    Index next;
  };

  static constexpr size_t kMostBytes = 16 << 20;
  static constexpr Index kMostBlocks = 30000;

  // Sizes that were wanted once must not crowd out those that are wanted now.
  void Clear() {
    for (size_t size = 0; size < kSizeBound; ++size) {
      while (void* block = Take(size)) Free(block);
    }
  }

  Index first_of_size_[kSizeBound] = {};
  Link links_[kMostBlocks + 1] = {};
  Index first_unused_ = 0;
  Index last_ = 0;
  size_t bytes_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_BLOCK_CACHE_H_
