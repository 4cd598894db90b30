// The C library's own functions, under the names that plain_memory.h gives.

#ifdef WSFUZZ_LINKS_ASAN

#include <dlfcn.h>

#include <cstddef>

namespace {

void* (*libc_memmove)(void*, const void*, size_t);
void* (*libc_memset)(void*, int, size_t);
int (*libc_memcmp)(const void*, const void*, size_t);
void* (*libc_memchr)(const void*, int, size_t);

template <typename Function>
void FindInLibc(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// This comes before the constructors of the harness.
[[gnu::constructor(101)]] void FindPlainFunctions() {
  FindInLibc(libc_memmove, "memmove");
  FindInLibc(libc_memset, "memset");
  FindInLibc(libc_memcmp, "memcmp");
  FindInLibc(libc_memchr, "memchr");
}

}  // namespace

extern "C" {

void* wsfuzz_memmove(void* to, const void* from, size_t size) {
  return libc_memmove(to, from, size);
}

void* wsfuzz_memset(void* to, int byte, size_t size) {
  return libc_memset(to, byte, size);
}

int wsfuzz_memcmp(const void* first, const void* second, size_t size) {
  return libc_memcmp(first, second, size);
}

void* wsfuzz_memchr(const void* bytes, int byte, size_t size) {
  return libc_memchr(bytes, byte, size);
}

}  // extern "C"

#endif
