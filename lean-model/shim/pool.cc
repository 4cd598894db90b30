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
#include <new>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): ld's --wrap fixes the names.
extern "C" {
void* __real_malloc(size_t size);
void __real_free(void* memory);
void* __real_realloc(void* memory, size_t size);
}

namespace {

constexpr size_t kGrain = alignof(std::max_align_t);
constexpr size_t kLargestBlock = 1024;
// A page holds blocks of one size. Untouched pages cost only addresses.
constexpr size_t kPageSize = size_t{1} << 14;
constexpr size_t kPages = size_t{1} << 19;

// Each size is served from one page until that is full. A full page comes back
// only when it is empty again, so the cells of a new list lie in a row, however
// the last ones were freed.
class Pool {
 public:
  // Null if the pool has nothing of this size.
  [[gnu::always_inline]] void* Take(size_t size) {
    if (size == 0 || size > kLargestBlock) return nullptr;
    const size_t grains = (size + kGrain - 1) / kGrain;
    Page* page = current_[grains];
    if (page == nullptr || page->free == nullptr) page = Refill(grains);
    if (page == nullptr) return nullptr;
    ++page->used;
    return std::exchange(page->free, page->free->next);
  }

  // Zero for memory from elsewhere.
  size_t SizeOf(const void* memory) const {
    const size_t index = IndexOf(memory);
    return index < page_count_ ? pages_[index].grains * kGrain : 0;
  }

  // Returns false for memory from elsewhere.
  [[gnu::always_inline]] bool Give(void* memory) {
    const size_t index = IndexOf(memory);
    if (index >= page_count_) return false;
    Page& page = pages_[index];
    page.free = new (memory) Block{page.free};
    if (--page.used == 0 && current_[page.grains] != &page) {
      page.next_empty = std::exchange(empty_, &page);
    }
    return true;
  }

 private:
  struct Block {
    Block* next;
  };
  struct Page {
    Block* free;
    Page* next_empty;
    uint32_t used;
    uint32_t grains;
  };

  size_t IndexOf(const void* memory) const {
    return (reinterpret_cast<uintptr_t>(memory) -
            reinterpret_cast<uintptr_t>(arena_)) /
           kPageSize;
  }

  [[gnu::noinline]] Page* Refill(size_t grains) {
    if (arena_ == nullptr) {
      arena_ = mmap(nullptr, kPages * kPageSize, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (arena_ == MAP_FAILED || (empty_ == nullptr && page_count_ == kPages)) {
      return nullptr;
    }
    Page* page = empty_ != nullptr ? std::exchange(empty_, empty_->next_empty)
                                   : &pages_[page_count_++];
    char* start = static_cast<char*>(arena_) +
                  static_cast<size_t>(page - pages_) * kPageSize;
    Block* first = nullptr;
    for (size_t i = kPageSize / (grains * kGrain); i-- > 0;) {
      first = new (start + i * grains * kGrain) Block{first};
    }
    *page = {.free = first, .grains = static_cast<uint32_t>(grains)};
    return current_[grains] = page;
  }

  void* arena_ = nullptr;
  size_t page_count_ = 0;
  Page* empty_ = nullptr;
  Page* current_[kLargestBlock / kGrain + 1] = {};
  Page pages_[kPages] = {};
};

constinit Pool pool;

}  // namespace

extern "C" {

void* __wrap_malloc(size_t size) {
  void* memory = pool.Take(size);
  return memory != nullptr ? memory : __real_malloc(size);
}

void __wrap_free(void* memory) {
  if (!pool.Give(memory)) __real_free(memory);
}

void* __wrap_realloc(void* memory, size_t size) {
  const size_t held = pool.SizeOf(memory);
  if (held == 0) return __real_realloc(memory, size);
  void* moved = __real_malloc(size);
  if (moved != nullptr) {
    std::memcpy(moved, memory, std::min(size, held));
    pool.Give(memory);
  }
  return moved;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
