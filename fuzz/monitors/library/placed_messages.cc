// How the frames of compressed messages are placed.

#include <algorithm>
#include <functional>

#include "fuzz/monitors/library/placed_frame.h"

namespace wsfuzz::library {

CompressedMessage PlacedFrames::InflateFrom(size_t first) {
  CompressedMessage message{&frames_[first]};
  Bytes payload;
  for (const PlacedFrame& frame : std::span(frames_).subspan(first)) {
    if (frame.IsMalformed()) break;
    if (IsControl(frame.header.opcode)) continue;
    Append(payload, frame.payload);
    message.last = &frame;
    message.has_empty_fragment |= frame.header.length == 0;
    message.is_finished = frame.header.fin && frame.whole();
    if (frame.header.fin) break;
  }
  // A library may count the tail, and any frame until the message is finished.
  uint64_t size = 4;
  for (const PlacedFrame& frame : std::span(frames_).subspan(first)) {
    size = SaturatingAdd(size, frame.header.length);
    if (message.is_finished && &frame == message.last) break;
  }
  const uint64_t limit = message.first->limit;
  deflate::Inflation& inflation = message.inflation = inflater_.Take(
      payload, message.is_finished, std::min(limit, deflate::kLargestMessage));
  if (inflation.trouble == deflate::Trouble::kTooLong &&
      limit > deflate::kLargestMessage) {
    inflation.trouble = deflate::Trouble::kDisputed;
  }
  message.is_sound =
      inflation.trouble == deflate::Trouble::kNone && size < limit;
  return message;
}

void PlacedFrames::Inflate(std::span<const size_t> firsts) {
  const auto index_of = [&](const PlacedFrame* frame) {
    return static_cast<size_t>(frame - frames_.data());
  };
  const auto malformed =
      static_cast<size_t>(std::find_if(frames_.begin(), frames_.end(),
                                       std::mem_fn(&PlacedFrame::IsMalformed)) -
                          frames_.begin());
  for (const size_t first : firsts) {
    if (first >= malformed || unsound()) break;
    compressed_.push_back(InflateFrom(first));
  }
  for (CompressedMessage& message : compressed_) {
    message.inflated = inflater_.OutputOf(message.inflation);
    for (size_t i = index_of(message.first); i <= index_of(message.last); ++i) {
      PlacedFrame& frame = frames_[i];
      if (IsControl(frame.header.opcode)) continue;
      frame.compressed = &message;
      frame.payload = &frame == message.first ? message.inflated : ByteView();
      frame.header.length = frame.payload.size();
      frame.header.form = ShortestForm(frame.header.length);
    }
  }
}

}  // namespace wsfuzz::library
