// The two bulk loops that each kernel path provides.
//
// Mask() writes `in` XOR `key` to `out`, which is `in` or does not overlap it.
//
// UnmaskText() does the same, unless `out` is null, and returns whether the
// unmasked bytes are valid UTF-8 from first to last, in whole characters.
//
// Neither touches a byte outside the `size` that it is given, which is at least
// the kMinSize of its path.

#ifndef WSFUZZ_CORE_SRC_KERNEL_PATHS_H_
#define WSFUZZ_CORE_SRC_KERNEL_PATHS_H_

#include <cstddef>
#include <cstdint>

#include "wsfuzz/core/mask.h"

#if (defined(__x86_64__) || defined(__i386__)) && defined(__GNUC__)
#define WSFUZZ_CORE_X86 1
#endif

namespace wsfuzz::core {

namespace portable {
void Mask(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
}  // namespace portable

namespace avx2 {
inline constexpr size_t kMinSize = 32;
void Mask(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
}  // namespace avx2

namespace avx512 {
// Below this, the AVX2 loops are faster, and the AVX-512 path uses them.
inline constexpr size_t kMinSize = 128;
void Mask(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size, MaskKey key);
}  // namespace avx512

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_KERNEL_PATHS_H_
