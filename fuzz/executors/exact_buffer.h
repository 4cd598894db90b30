// Memory for the code under test. Each block is a real allocation of exactly
// its size, so that a sanitizer sees one byte too far. Small ones are used
// again after a quarantine, since ASan's allocator costs more than most inputs
// do. For one thread only.

#ifndef WSFUZZ_FUZZ_EXECUTORS_EXACT_BUFFER_H_
#define WSFUZZ_FUZZ_EXECUTORS_EXACT_BUFFER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// Uninitialized memory that begins `alignment` bytes past a 64-byte boundary.
class ExactBuffer {
 public:
  ExactBuffer(size_t size, size_t alignment);
  ExactBuffer(ByteView bytes, size_t alignment);
  ExactBuffer(ExactBuffer&& other) noexcept
      : block_(std::exchange(other.block_, nullptr)),
        alignment_(other.alignment_),
        size_(other.size_) {}
  ExactBuffer& operator=(ExactBuffer&& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(alignment_, other.alignment_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~ExactBuffer();

  // `bytes` must have the buffer's size.
  void Fill(ByteView bytes) { std::copy(bytes.begin(), bytes.end(), data()); }

  // How much of the heap the blocks take that wait to be used again.
  static size_t PooledBytes();

  uint8_t* data() const { return block_ + alignment_; }
  size_t size() const { return size_; }
  ByteView view() const { return {data(), size_}; }

 private:
  void Allocate();

  uint8_t* block_ = nullptr;
  size_t alignment_;
  size_t size_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_EXACT_BUFFER_H_
