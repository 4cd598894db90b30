// Stands in front of glibc's allocator, which operator new calls too.

#include "allocations.h"

#include <cstdlib>

namespace {

uint64_t allocation_count = 0;  // The benchmark has one thread.

}  // namespace

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier): these are glibc's names.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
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

}  // extern "C"

uint64_t wsfuzz::bench::AllocationCount() { return allocation_count; }
