// Which sanitizer's runtime is in the program. The harness itself may be built
// without it.

#ifndef WSFUZZ_FUZZ_BASE_SANITIZERS_H_
#define WSFUZZ_FUZZ_BASE_SANITIZERS_H_

#if __has_feature(address_sanitizer) || defined(WSFUZZ_LINKS_ASAN)
#define WSFUZZ_HAS_ASAN 1
#else
#define WSFUZZ_HAS_ASAN 0
#endif

// Whether a sanitizer owns the allocator. If none does, as in the command's own
// player, the sanitizers' headers may not be installed.
#if WSFUZZ_HAS_ASAN || __has_feature(memory_sanitizer)
#define WSFUZZ_HAS_HEAP_HOOKS 1
#else
#define WSFUZZ_HAS_HEAP_HOOKS 0
#endif

#endif  // WSFUZZ_FUZZ_BASE_SANITIZERS_H_
