#include "wsfuzz/core/mask.h"

#include <cstdint>
#include <span>

#include "kernel_dispatch.h"

namespace wsfuzz::core {

void Mask(Kernels kernels, std::span<uint8_t> data, MaskKey key) {
  MaskBytes(kernels, data.data(), data.data(), data.size(), key);  // B-01
}

}  // namespace wsfuzz::core
