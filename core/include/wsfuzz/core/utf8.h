// Streaming UTF-8 validation (RFC 6455, 8.1; RFC 3629, 4).

#ifndef WSFUZZ_CORE_UTF8_H_
#define WSFUZZ_CORE_UTF8_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/mask.h"

namespace wsfuzz::core {

// What the next byte of a text must be. A text starts in kComplete, and may
// end only there.
enum class Utf8State : uint8_t {
  kComplete,
  kNeedOne,  // That many more continuation bytes, of any value.
  kNeedTwo,
  kNeedThree,
  kAfterE0,  // These four lead bytes narrow the byte that follows.
  kAfterED,
  kAfterF0,
  kAfterF4,
  kInvalid,  // Never the result of the functions below.
};

struct Utf8Progress {
  // How many bytes come before the first that no valid UTF-8 continues with:
  // all of them if there is none.
  size_t valid;
  // The state after those bytes.
  Utf8State state;
};

// Judges `data` as the next piece of a text that has reached `state`.
[[nodiscard]] Utf8Progress ValidateUtf8(Kernels kernels, Utf8State state,
                                        std::span<const uint8_t> data);

// The same for masked data, which it unmasks in place in the same pass. The
// offending byte and those after it stay masked.
[[nodiscard]] Utf8Progress UnmaskUtf8(Kernels kernels, Utf8State state,
                                      std::span<uint8_t> data, MaskKey key);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_UTF8_H_
