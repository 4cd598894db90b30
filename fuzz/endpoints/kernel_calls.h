// Drives an endpoint's kernels and encoder. Their results are traces too, so
// that they are shown and compared as a connection's are.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_KERNEL_CALLS_H_
#define WSFUZZ_FUZZ_ENDPOINTS_KERNEL_CALLS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "fuzz/endpoints/trace.h"
#include "fuzz/scenario/script.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// Masks `bytes` with the script's first key, in the pieces that `reads` cuts,
// as if they stood at `offset` in a payload. The trace has one record: the
// result, as a binary message.
Trace PlayMask(const wsfuzz_kernels& kernels, const Settings& settings,
               ByteView bytes, std::span<const Reads> reads, uint64_t offset);

// Validates the script's bytes, read by read; if `masked`, they reach the
// kernel masked with the first key. The trace has one record: a failure at the
// refused byte, or else, at the end of the text, a failure or the text.
Trace PlayUtf8(const wsfuzz_kernels& kernels, const Script& script,
               bool masked);

// The moment at which a text of `size` bytes is declared over.
constexpr Moment EndOfText(size_t size) { return {size, 1}; }

// One call to the encoder.
struct Encoding {
  Header header;
  std::optional<Bytes> payload;  // Unset: the header alone is asked for.
  size_t room = 0;
};

// The calls for those frames of `scenario` that an encoder can be asked for:
// with the scenario's room where that is too little, then with just enough.
std::vector<Encoding> EncodingsOf(const Scenario& scenario);

// Each call is a moment, with the bytes that it wrote, a refusal, or both.
Trace PlayEncoder(const wsfuzz_encoder& encoder, const Settings& settings,
                  std::span<const Encoding> encodings);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_KERNEL_CALLS_H_
