#include "wsfuzz/core/frame_encoder.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "kernel_dispatch.h"
#include "wire.h"

namespace wsfuzz::core {
namespace {

// The size of the field after byte 1, in the length's shortest form (B-02).
size_t ExtendedLengthSize(uint64_t length) {
  if (length <= kMaxLength7) return 0;
  if (length <= kMaxLength16) return 2;
  return 8;
}

}  // namespace

size_t HeaderSize(const FrameHeader& header) {
  return 2 + ExtendedLengthSize(header.length) + (header.masked ? kKeySize : 0);
}

size_t EncodeHeader(const FrameHeader& header, std::span<uint8_t> output) {
  const size_t size = HeaderSize(header);
  if (header.length > kMaxPayload || output.size() < size) return 0;

  output[0] = static_cast<uint8_t>(header.opcode);
  if (header.fin) output[0] |= kFinBit;
  switch (ExtendedLengthSize(header.length)) {
    case 0:
      output[1] = static_cast<uint8_t>(header.length);
      break;
    case 2:
      output[1] = kLength16Follows;
      StoreBigEndian16(static_cast<uint16_t>(header.length), &output[2]);
      break;
    default:
      output[1] = kLength64Follows;
      StoreBigEndian64(header.length, &output[2]);
  }
  if (header.masked) {
    output[1] |= kMaskBit;
    header.key.CopyTo(&output[size - kKeySize]);
  }
  return size;
}

size_t EncodeFrame(Kernels kernels, const FrameHeader& header,
                   std::span<const uint8_t> payload,
                   std::span<uint8_t> output) {
  if (header.length != payload.size() || output.size() < payload.size()) {
    return 0;
  }
  const size_t header_size =
      EncodeHeader(header, output.first(output.size() - payload.size()));
  if (header_size == 0) return 0;

  uint8_t* const body = output.data() + header_size;
  if (header.masked) {
    MaskBytes(kernels, payload.data(), body, payload.size(), header.key);
  } else if (!payload.empty()) {
    std::memcpy(body, payload.data(), payload.size());
  }
  return header_size + payload.size();
}

}  // namespace wsfuzz::core
