// The system headers of the core, parsed once for all mutants.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>

#if defined(__x86_64__) || defined(__i386__)
#include <immintrin.h>
#endif
