// The frame layer of receiving: bytes in, headers and payload out.

#ifndef WSFUZZ_CORE_FRAME_DECODER_H_
#define WSFUZZ_CORE_FRAME_DECODER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/frame.h"
#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/mask.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

// What the message layer allows of the next data frame. The decoder judges
// this for it, because those rules fall between the header's own. The defaults
// allow everything.
struct DataFrameBounds {
  bool may_continue = true;
  bool may_start = true;
  uint64_t max_length = UINT64_MAX;
};

struct DecodeStep {
  enum class Type : uint8_t {
    kNone,     // All input is taken, and there is nothing to report.
    kHeader,   // FrameDecoder::header() is complete.
    kPayload,  // `payload` is the frame's next piece.
    kFail,     // The last byte consumed breaks `rule`.
  };

  Type type = Type::kNone;
  bool ends_frame = false;  // Set on the header of an empty frame, too.
  Rule rule = Rule::kNone;
  size_t consumed = 0;
  std::span<uint8_t> payload;  // Unmasked, and part of the input.
};

// Splits a stream into frames, however it is cut. It knows nothing of messages
// or of what a Close means, and keeps no pointer to the input.
class FrameDecoder {
 public:
  // Decodes what an endpoint in `role` receives.
  explicit FrameDecoder(Role role, Kernels kernels = Kernels())
      : role_(role), kernels_(kernels) {}

  // Takes one header or one piece of payload, which it unmasks in place, from
  // the front of `input`. Consumes at least one byte if there is one. After a
  // kFail it discards all input.
  [[nodiscard]] DecodeStep Decode(std::span<uint8_t> input);

  // The last complete header.
  const FrameHeader& header() const { return header_; }

  Role role() const { return role_; }
  Kernels kernels() const { return kernels_; }

  // The rest is Decode() in parts, for a layer that does its own unmasking.

  // Whether the next byte is the first of a frame.
  bool at_frame_start() const { return buffered_ == 0 && remaining_ == 0; }
  // How much of the current frame's payload is still to come.
  uint64_t remaining() const { return remaining_; }
  // The key, lined up with the next payload byte.
  MaskKey key() const { return header_.key.After(header_.length - remaining_); }

  // Takes header bytes. Requires some input, and that no payload remains.
  [[nodiscard]] DecodeStep ReadHeader(std::span<const uint8_t> input,
                                      DataFrameBounds bounds);
  // In place of ReadHeader(), at a frame's start, for a valid `header`.
  void StartFrame(const FrameHeader& header) {
    header_ = header;
    remaining_ = header.length;
  }
  // The front of `input` that belongs to the current frame's payload.
  std::span<uint8_t> PayloadIn(std::span<uint8_t> input) const {
    if (remaining_ >= input.size()) return input;
    return input.first(static_cast<size_t>(remaining_));
  }
  // Moves past `size` bytes of payload, at most remaining().
  void SkipPayload(size_t size) { remaining_ -= size; }

 private:
  FrameHeader header_;
  uint64_t remaining_ = 0;
  uint8_t buffer_[kMaxHeaderSize] = {};  // A header that a read has cut.
  uint8_t buffered_ = 0;
  Role role_;
  Kernels kernels_;
  bool failed_ = false;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_FRAME_DECODER_H_
