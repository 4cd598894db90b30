#include "wsfuzz/core/kernels.h"

#include "kernel_paths.h"

namespace wsfuzz::core {
namespace {

KernelPath FastestPath() {
  if (IsAvailable(KernelPath::kAvx512)) return KernelPath::kAvx512;
  if (IsAvailable(KernelPath::kAvx2)) return KernelPath::kAvx2;
  return KernelPath::kPortable;
}

}  // namespace

bool IsAvailable(KernelPath path) {
#ifdef WSFUZZ_CORE_X86
  // The compiler's runtime asks the processor once. A static initializer may
  // get here before it has.
  __builtin_cpu_init();
  if (path == KernelPath::kAvx2) return __builtin_cpu_supports("avx2");
  if (path == KernelPath::kAvx512) {
    return __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi");
  }
#endif
  return path == KernelPath::kPortable;
}

Kernels::Kernels() : path_(FastestPath()) {}

Kernels::Kernels(KernelPath wanted)
    : path_(IsAvailable(wanted) ? wanted : FastestPath()) {}

}  // namespace wsfuzz::core
