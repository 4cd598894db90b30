// The allocator for the model's small objects.
//
// Lean's runtime may take every list cell from malloc, which under
// AddressSanitizer makes the model ten times slower and twice as large. The
// linker sends the joined object's calls here, and nobody else's.

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier): ld's --wrap fixes the names.
extern "C" {
void* __real_malloc(size_t size);
void __real_free(void* memory);
void* __real_realloc(void* memory, size_t size);
}

namespace {

constexpr size_t kGrain = alignof(std::max_align_t);
constexpr size_t kLargestBlock = 128;
// A page holds blocks of one size. Untouched pages cost only addresses.
constexpr size_t kPageSize = size_t{1} << 16;
constexpr size_t kPages = size_t{1} << 17;

class Pool {
 public:
  // Null if the pool has nothing of this size.
  void* Take(size_t size) {
    if (size == 0 || size > kLargestBlock) return nullptr;
    const size_t grains = (size + kGrain - 1) / kGrain;
    if (free_[grains] == nullptr && !AddPage(grains)) return nullptr;
    Block* block = free_[grains];
    free_[grains] = block->next;
    return block;
  }

  // Zero for memory from elsewhere.
  size_t GrainsOf(const void* memory) const {
    const size_t page = (reinterpret_cast<uintptr_t>(memory) -
                         reinterpret_cast<uintptr_t>(arena_)) /
                        kPageSize;
    return page < pages_ ? grains_[page] : 0;
  }

  void Give(void* memory, size_t grains) {
    auto* block = static_cast<Block*>(memory);
    block->next = free_[grains];
    free_[grains] = block;
  }

 private:
  struct Block {
    Block* next;
  };

  [[gnu::noinline]] bool AddPage(size_t grains) {
    if (arena_ == nullptr) {
      arena_ = mmap(nullptr, kPages * kPageSize, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (arena_ == MAP_FAILED || pages_ == kPages) return false;
    char* page = static_cast<char*>(arena_) + pages_ * kPageSize;
    grains_[pages_++] = static_cast<uint8_t>(grains);
    for (size_t i = kPageSize / (grains * kGrain); i-- > 0;) {
      Give(page + i * grains * kGrain, grains);
    }
    return true;
  }

  void* arena_ = nullptr;
  size_t pages_ = 0;
  Block* free_[kLargestBlock / kGrain + 1] = {};
  uint8_t grains_[kPages] = {};
};

constinit Pool pool;

}  // namespace

extern "C" {

void* __wrap_malloc(size_t size) {
  void* memory = pool.Take(size);
  return memory != nullptr ? memory : __real_malloc(size);
}

void __wrap_free(void* memory) {
  if (const size_t grains = pool.GrainsOf(memory); grains != 0) {
    pool.Give(memory, grains);
  } else {
    __real_free(memory);
  }
}

void* __wrap_realloc(void* memory, size_t size) {
  const size_t grains = pool.GrainsOf(memory);
  if (grains == 0) return __real_realloc(memory, size);
  void* moved = __real_malloc(size);
  if (moved != nullptr) {
    std::memcpy(moved, memory, std::min(size, grains * kGrain));
    pool.Give(memory, grains);
  }
  return moved;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
