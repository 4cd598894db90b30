#include "wsfuzz/core/frame_decoder.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "header_rules.h"

namespace wsfuzz::core {

DecodeStep FrameDecoder::Decode(std::span<uint8_t> input) {
  if (failed_ || input.empty()) return {.consumed = input.size()};
  if (remaining_ == 0) return ReadHeader(input, {});

  const std::span<uint8_t> piece = PayloadIn(input);
  if (header_.masked) Mask(kernels_, piece, key());
  SkipPayload(piece.size());
  return {.type = DecodeStep::Type::kPayload,
          .ends_frame = remaining_ == 0,
          .consumed = piece.size(),
          .payload = piece};
}

DecodeStep FrameDecoder::ReadHeader(std::span<const uint8_t> input,
                                    DataFrameBounds bounds) {
  // Bytes past the header's end may be copied too, but are not consumed.
  const size_t earlier = buffered_;
  size_t size = earlier;
  for (; size < kMaxHeaderSize && size - earlier < input.size(); ++size) {
    buffer_[size] = input[size - earlier];
  }

  FrameHeader header;
  const HeaderVerdict verdict =
      ParseHeader(buffer_[0], {buffer_, size}, role_, bounds, header);
  if (verdict.size == 0) {
    buffered_ = static_cast<uint8_t>(size);
    return {.consumed = input.size()};
  }

  const size_t consumed = verdict.size - earlier;
  buffered_ = 0;
  if (verdict.rule != Rule::kNone) {
    failed_ = true;
    return {.type = DecodeStep::Type::kFail,
            .rule = verdict.rule,
            .consumed = consumed};
  }
  header_ = header;
  remaining_ = header.length;
  return {.type = DecodeStep::Type::kHeader,
          .ends_frame = remaining_ == 0,
          .consumed = consumed};
}

}  // namespace wsfuzz::core
