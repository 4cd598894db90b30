// Frames in their places in a stream: which a library must take, may take and
// must refuse. Spec/Library/Placed.lean says the same.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_PLACED_FRAME_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_PLACED_FRAME_H_

#include <optional>
#include <span>
#include <vector>

#include "fuzz/monitors/header_rules.h"
#include "fuzz/monitors/stream.h"
#include "fuzz/protocol/inflater.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz::library {

// The limit is the library's own, so no way of counting it breaks a MUST.
inline constexpr LimitCounting kAnyCounting{true, true, true};

// A code with which a library may tell of a failure.
bool IsFailureCode(uint16_t code);

struct PlacedFrame;

// Spec/Library/Deflate says the same of these.
struct CompressedMessage {
  const PlacedFrame* first = nullptr;
  const PlacedFrame* last = nullptr;  // So far.
  bool is_finished = false;
  bool has_empty_fragment = false;
  deflate::Inflation inflation;
  ByteView inflated;
  // Every library must read it as the plain message that it inflates to. It
  // need not if there is a trouble, or if it may bound the compressed size.
  bool is_sound = false;
};

// A sound compressed message is placed as a plain one, with all its inflated
// bytes in its first frame. So a fault in them may be seen early or late.
struct PlacedFrame {
  Header header;  // Bytes that never come are read as zeros.
  size_t start = 0;
  size_t end = kNever;
  ByteView payload;  // Unmasked, and as much as there is.
  uint64_t limit = UINT64_MAX;

  // The message that was in progress when it began.
  std::optional<Opcode> inside;
  ByteView earlier_data;
  bool follows_bad_text = false;
  bool follows_control = false;

  const CompressedMessage* compressed = nullptr;  // That it is a frame of.

  // Each rule that it breaks. A rule is its statement, so a short Ping with a
  // long form of its length breaks F-09 and not C-02.
  std::vector<Breach> breaches;

  bool whole() const { return end != kNever; }
  bool is_close() const { return header.opcode == Opcode::kClose; }
  bool ends_message() const { return header.fin && !IsControl(header.opcode); }
  Opcode message_type() const { return inside.value_or(header.opcode); }
  // The message up to here, for a data frame that is not malformed.
  ByteView message() const;
  uint16_t close_code() const;

  bool Breaks(Id rule) const;
  // It breaks a rule other than those of text and size.
  bool IsMalformed() const;
  // It breaks a rule that binds only its sender, and none that the RFC says a
  // receiver must enforce.
  bool BindsOnlySender() const;
  // The limit gives a library a reason to refuse it.
  bool ReachesLimit(LimitCounting counting) const;
  // Nothing about it allows a refusal.
  bool MustPass(LimitCounting counting) const;
  // Nothing about it demands one. Text and size may wait for a message's end.
  bool MayPass(LimitCounting counting, bool validates_utf8) const;
  // A Close with this code names a fault that it has.
  bool Fits(uint16_t code) const;
};

// Whether the RFC says that a receiver MUST fail a frame that breaks `rule`.
bool BindsReceiver(Id rule);

// All the frames of one direction. Only the last can be unfinished, and after
// a malformed one only Closes are judged. They point into this object.
class PlacedFrames {
 public:
  // With a `window`, RSV1 starts a compressed message.
  PlacedFrames(ByteView wire, Role receiver, uint64_t limit,
               const std::optional<deflate::Window>& window = std::nullopt);
  PlacedFrames(const PlacedFrames&) = delete;
  PlacedFrames& operator=(const PlacedFrames&) = delete;

  std::span<const PlacedFrame> all() const { return frames_; }
  // They end with the first that is not sound, from which on no frame is
  // judged.
  std::span<const CompressedMessage> compressed() const { return compressed_; }
  const CompressedMessage* unsound() const {
    return compressed_.empty() || compressed_.back().is_sound
               ? nullptr
               : &compressed_.back();
  }

 private:
  void Judge(Role receiver);
  void Inflate(std::span<const size_t> firsts);
  CompressedMessage InflateFrom(size_t first);

  deflate::Inflater inflater_;
  std::vector<CompressedMessage> compressed_;
  Bytes data_;
  Bytes control_data_;
  std::vector<PlacedFrame> frames_;
};

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_PLACED_FRAME_H_
