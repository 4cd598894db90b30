#ifndef WSFUZZ_FUZZ_ENDPOINTS_EXACT_BUFFER_H_
#define WSFUZZ_FUZZ_ENDPOINTS_EXACT_BUFFER_H_

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include "fuzz/scenario/bytes.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

// Uninitialized memory that ends where its allocation ends, so that a sanitizer
// sees one byte too far, and begins `alignment` bytes past a 64-byte boundary.
class ExactBuffer {
 public:
  ExactBuffer(size_t size, size_t alignment)
      : block_(
            static_cast<uint8_t*>(operator new(alignment + size, kBoundary))),
        alignment_(alignment),
        size_(size) {
    // The allocator rounds an empty block up to one byte.
    ASAN_POISON_MEMORY_REGION(block_, size == 0 ? alignment + 1 : alignment);
  }
  ExactBuffer(ByteView bytes, size_t alignment)
      : ExactBuffer(bytes.size(), alignment) {
    Fill(bytes);
  }
  ExactBuffer(const ExactBuffer&) = delete;
  ExactBuffer& operator=(const ExactBuffer&) = delete;
  ~ExactBuffer() { operator delete(block_, kBoundary); }

  // `bytes` must have the buffer's size.
  void Fill(ByteView bytes) { std::copy(bytes.begin(), bytes.end(), data()); }

  uint8_t* data() const { return block_ + alignment_; }
  size_t size() const { return size_; }
  ByteView view() const { return {data(), size_}; }

 private:
  static constexpr std::align_val_t kBoundary{kAlignments};

  uint8_t* block_;
  size_t alignment_;
  size_t size_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_EXACT_BUFFER_H_
