// Picks the loop for a payload by its size and the kernel path. kernel_paths.h
// says what the loops do.

#ifndef WSFUZZ_CORE_SRC_KERNEL_DISPATCH_H_
#define WSFUZZ_CORE_SRC_KERNEL_DISPATCH_H_

#include <cstddef>
#include <cstdint>

#include "kernel_paths.h"
#include "mask_words.h"
#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/mask.h"

namespace wsfuzz::core {

[[gnu::always_inline]] inline void MaskBytes([[maybe_unused]] Kernels kernels,
                                             const uint8_t* in, uint8_t* out,
                                             size_t size, MaskKey key) {
  if (size < kShortSize) [[likely]] {
    return MaskShort(in, out, size, key);
  }
#ifdef WSFUZZ_CORE_X86
  if (kernels.path() == KernelPath::kAvx512 && size >= avx512::kMinSize) {
    return avx512::Mask(in, out, size, key);
  }
  static_assert(avx2::kMinSize <= kShortSize);
  if (kernels.path() != KernelPath::kPortable) {
    return avx2::Mask(in, out, size, key);
  }
#endif
  portable::Mask(in, out, size, key);
}

[[gnu::always_inline]] inline bool UnmaskWholeText(
    [[maybe_unused]] Kernels kernels, const uint8_t* in, uint8_t* out,
    size_t size, MaskKey key) {
#ifdef WSFUZZ_CORE_X86
  if (kernels.path() == KernelPath::kAvx512 && size >= avx512::kMinSize) {
    return avx512::UnmaskText(in, out, size, key);
  }
  if (kernels.path() != KernelPath::kPortable && size >= avx2::kMinSize) {
    return avx2::UnmaskText(in, out, size, key);
  }
#endif
  return portable::UnmaskText(in, out, size, key);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_KERNEL_DISPATCH_H_
