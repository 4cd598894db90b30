// The choice among the implementations of masking and UTF-8 validation.

#ifndef WSFUZZ_CORE_KERNELS_H_
#define WSFUZZ_CORE_KERNELS_H_

#include <cstdint>

namespace wsfuzz::core {

// Results never depend on the path; only speed does.
enum class KernelPath : uint8_t {
  kPortable,  // A word at a time, on any processor.
  kAvx2,
  kAvx512,  // Needs the F, BW and VBMI subsets.
};

// Whether this build has `path` and this processor runs it.
bool IsAvailable(KernelPath path);

// A path that is known to run here. It is passed by value, so the library
// needs no global to remember the choice.
class Kernels {
 public:
  // The fastest available path.
  Kernels();
  // `wanted` if it is available, or else the fastest path that is.
  explicit Kernels(KernelPath wanted);

  KernelPath path() const { return path_; }

 private:
  KernelPath path_;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_KERNELS_H_
