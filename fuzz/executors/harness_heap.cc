#include "fuzz/executors/harness_heap.h"

#include <sys/mman.h>

#include "fuzz/executors/block_cache.h"
#include "fuzz/executors/meter.h"

namespace wsfuzz {
namespace {

// Each block is the real allocator's, so any code may free it in the usual way.
void FreeHarnessBlock(void* block) { operator delete(block); }

constinit BlockCache<16 << 10, FreeHarnessBlock> harness_blocks;
[[gnu::tls_model("initial-exec")]] thread_local bool reuses_blocks;

}  // namespace

void ReuseHarnessBlocks() { reuses_blocks = true; }

size_t IdleHarnessBytes() { return harness_blocks.bytes(); }

}  // namespace wsfuzz

#if defined(WSFUZZ_LINKS_ASAN) && defined(__LP64__)
// The linker's --wrap sends the program's operator new and its sized operator
// delete here. A loaded library's calls go straight to ASan.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void* __real__Znwm(size_t size);
void __real__ZdlPvm(void* block, size_t size);

void* __wrap__Znwm(size_t size) {
  if (!wsfuzz::reuses_blocks || wsfuzz::Meter::Scope::IsUnderTest()) {
    return __real__Znwm(size);
  }
  if (void* block = wsfuzz::harness_blocks.Take(size)) return block;
  void* block = __real__Znwm(size);
  // libFuzzer clears 20 MB as it starts. In small pages that is most of its
  // start-up time.
  constexpr uintptr_t kHugePage = 2 << 20;
  if (size >= 2 * kHugePage) {
    const size_t skipped = -reinterpret_cast<uintptr_t>(block) % kHugePage;
    madvise(static_cast<char*>(block) + skipped, size - skipped, MADV_HUGEPAGE);
  }
  return block;
}

void __wrap__ZdlPvm(void* block, size_t size) {
  if (!block || !wsfuzz::reuses_blocks || wsfuzz::Meter::Scope::IsUnderTest()) {
    return __real__ZdlPvm(block, size);
  }
  wsfuzz::harness_blocks.Give(block, size);
}
}
// NOLINTEND(bugprone-reserved-identifier)
#endif
