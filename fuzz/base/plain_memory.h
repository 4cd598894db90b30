// The build puts this ahead of each file of the harness that has no sanitizer.
// It sends the file's calls of memmove and its kin past ASan's checks, and past
// libFuzzer, which would mistake their arguments for hints.

#ifndef WSFUZZ_FUZZ_BASE_PLAIN_MEMORY_H_
#define WSFUZZ_FUZZ_BASE_PLAIN_MEMORY_H_

// The compiler makes such calls by itself, so only the assembler sees them all.
#ifndef WSFUZZ_KEEPS_INTERCEPTORS
asm(R"(
  .set memcpy, wsfuzz_memmove
  .set memmove, wsfuzz_memmove
  .set memset, wsfuzz_memset
  .set memcmp, wsfuzz_memcmp
  .set bcmp, wsfuzz_memcmp
  .set memchr, wsfuzz_memchr
)");
#endif

#endif  // WSFUZZ_FUZZ_BASE_PLAIN_MEMORY_H_
