#include "fuzz/executors/heap_probe.h"

#include <cerrno>
#include <cstddef>

#include "fuzz/base/sanitizers.h"

namespace {
thread_local uint64_t allocation_count = 0;
}  // namespace

#if WSFUZZ_HAS_HEAP_HOOKS

#include <sanitizer/allocator_interface.h>

uint64_t wsfuzz::AllocationCount() {
  // The sanitizer takes the hooks only as a pair.
  [[maybe_unused]] static const int callbacks =
      __sanitizer_install_malloc_and_free_hooks(
          [](const volatile void*, size_t) { ++allocation_count; },
          [](const volatile void*) {});
  return allocation_count;
}

#else

uint64_t wsfuzz::AllocationCount() { return allocation_count; }

// With no sanitizer owning the allocator, stand in front of the C library's.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

void* malloc(size_t size) noexcept {
  ++allocation_count;
  return __libc_malloc(size);
}

void* calloc(size_t count, size_t size) noexcept {
  ++allocation_count;
  return __libc_calloc(count, size);
}

void* realloc(void* memory, size_t size) noexcept {
  ++allocation_count;
  return __libc_realloc(memory, size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocation_count;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void** memory, size_t alignment, size_t size) noexcept {
  *memory = aligned_alloc(alignment, size);
  return *memory ? 0 : ENOMEM;
}
}

#endif
