// The frame layer of sending. It writes what it is told to: Connection is what
// keeps a stream valid.

#ifndef WSFUZZ_CORE_FRAME_ENCODER_H_
#define WSFUZZ_CORE_FRAME_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/frame.h"
#include "wsfuzz/core/kernels.h"

namespace wsfuzz::core {

// The size of `header` on the wire, with its length in the shortest form.
size_t HeaderSize(const FrameHeader& header);

// Writes `header` to the front of `output` and returns its size. Returns zero,
// with `output` untouched, if it does not fit or its length passes kMaxPayload.
[[nodiscard]] size_t EncodeHeader(const FrameHeader& header,
                                  std::span<uint8_t> output);

// Writes `header`, then `payload`, masked if the header says so, and returns
// their size. Returns zero, with `output` untouched, if they do not fit or
// `header.length` is not the payload's size. The spans must not overlap.
[[nodiscard]] size_t EncodeFrame(Kernels kernels, const FrameHeader& header,
                                 std::span<const uint8_t> payload,
                                 std::span<uint8_t> output);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_FRAME_ENCODER_H_
