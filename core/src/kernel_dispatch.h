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
  if (size < kMinVectorSize) return MaskShort(in, out, size, key);
#ifdef WSFUZZ_CORE_X86
  if (kernels.path() == KernelPath::kAvx512) {
    return avx512::Mask(in, out, size, key);
  }
  if (kernels.path() == KernelPath::kAvx2) {
    return avx2::Mask(in, out, size, key);
  }
#endif
  portable::Mask(in, out, size, key);
}

inline bool UnmaskWholeText([[maybe_unused]] Kernels kernels, const uint8_t* in,
                            uint8_t* out, size_t size, MaskKey key) {
#ifdef WSFUZZ_CORE_X86
  if (size >= kMinVectorSize) {
    if (kernels.path() == KernelPath::kAvx512) {
      return avx512::UnmaskText(in, out, size, key);
    }
    if (kernels.path() == KernelPath::kAvx2) {
      return avx2::UnmaskText(in, out, size, key);
    }
  }
#endif
  return portable::UnmaskText(in, out, size, key);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_KERNEL_DISPATCH_H_
