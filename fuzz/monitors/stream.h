// One direction's bytes, read as frames and messages up to the first broken
// rule.

#ifndef WSFUZZ_FUZZ_MONITORS_STREAM_H_
#define WSFUZZ_FUZZ_MONITORS_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/protocol/frame_codec.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

inline constexpr uint16_t kProtocolError = 1002;
inline constexpr uint16_t kNoStatus = 1005;
inline constexpr uint16_t kAbnormalClosure = 1006;
inline constexpr uint16_t kInvalidData = 1007;
inline constexpr uint16_t kMessageTooBig = 1009;

bool IsValidCloseCode(uint64_t code);
// Registered after the RFC, or beyond its ranges: a library may take either
// view.
constexpr bool IsDisputedCloseCode(uint64_t code) {
  return (code >= 1012 && code <= 1014) || code >= 5000;
}

// An offset counts bytes, the one meant included. This one is never reached.
inline constexpr size_t kNever = SIZE_MAX;

// Where the frame that begins after `start` bytes ends, valid or not.
size_t FrameEnd(ByteView wire, size_t start, const Header& header);

// A frame whose header is whole and valid.
struct Frame {
  Header header;
  size_t start = 0;     // Bytes before it.
  size_t end = kNever;  // Never, if it is unfinished or holds the fault.
  bool inside_message = false;  // A message was in progress when it began.
  size_t payload_start = 0;
  size_t payload_size = 0;

  bool whole() const { return end != kNever; }
  size_t header_end() const { return start + header.size(); }
};

struct Message {
  Opcode type = Opcode::kText;
  size_t end = 0;
  size_t fragments = 0;
  size_t controls_between = 0;
  size_t data_start = 0;
  size_t data_size = 0;
};

// The first broken rule.
struct Fault {
  Id rule = Id::kF07;
  std::string_view reason;  // Such as "an RSV bit is set".
  size_t frame_start = 0;
  size_t frame_end = kNever;
  Header header;      // As far as it came.
  size_t offset = 0;  // Of the byte that breaks it.
  uint16_t code = kProtocolError;
};

// Ends a signature: most libraries validate text and close reasons apart.
constexpr std::string_view PlaceOfFault(Id rule, Opcode opcode) {
  if (rule != Id::kM08) return "";
  return opcode == Opcode::kClose ? " in a close reason" : " in text";
}

struct Stream {
  std::vector<Frame> frames;
  std::vector<Message> messages;  // The finished ones.
  std::optional<Fault> fault;
  // Unmasked payloads, short of any offending byte. `data` holds those of data
  // frames, and with `frames_only` those of control frames too.
  Bytes data;
  Bytes control_data;
  bool frames_only = false;

  ByteView PayloadOf(const Frame& frame) const;
  ByteView DataOf(const Message& message) const;
  // The frame that the byte at `offset` belongs to, or null.
  const Frame* FrameAt(size_t offset) const;
  // The offset of the byte that brought data[index].
  size_t OffsetOfData(size_t index) const;
};

struct StreamRules {
  Role receiver = Role::kServer;
  uint64_t limit = UINT64_MAX;
  // Only the rules that a decoder can judge from one header.
  bool frames_only = false;
  bool ends_at_close = true;
};

Stream ReadStream(ByteView wire, const StreamRules& rules);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_STREAM_H_
