// The receiving half of a connection: frames become events and replies.

#include <cstddef>
#include <cstdint>
#include <span>

#include "header_rules.h"
#include "kernel_dispatch.h"
#include "message_run.h"
#include "payload_rules.h"
#include "utf8_piece.h"
#include "utf8_step.h"
#include "wire.h"
#include "wsfuzz/core/connection.h"

namespace wsfuzz::core {
namespace {

Event Failure(Rule rule, size_t consumed) {
  return {.type = EventType::kFail,
          .rule = rule,
          .code = CloseCodeFor(rule),
          .consumed = consumed};
}

[[gnu::always_inline]] inline Event ControlEvent(
    Opcode opcode, std::span<const uint8_t> payload) {
  if (opcode == Opcode::kPing) {
    return {.type = EventType::kPing, .payload = payload};
  }
  if (opcode == Opcode::kPong) {
    return {.type = EventType::kPong, .payload = payload};
  }
  if (payload.empty()) return {.type = EventType::kClose, .code = kCloseNoCode};
  return {.type = EventType::kClose,
          .code = LoadBigEndian16(payload.data()),
          .payload = payload.subspan(kCloseCodeSize)};
}

}  // namespace

inline DataFrameBounds Connection::NextFrameBounds() const {
  const bool in_message = incoming_.message.type != Message::Type::kNone;
  return {.may_continue = in_message,
          .may_start = !in_message,
          .max_length = limit_ - incoming_.message_size};
}

// Unmasks `piece` to `place` and adds it to the incoming message. If it breaks
// M-08, says at which byte, and leaves the piece and the connection as they
// were.
[[gnu::always_inline]] inline Event Connection::AcceptData(
    Opcode opcode, std::span<uint8_t> piece, uint8_t* place, MaskKey key,
    bool ends_message) {
  Message& message = incoming_.message;
  const Message::Type type = message.TypeWith(opcode);
  const bool is_text = type == Message::Type::kText;
  const bool masked = role() == Role::kServer;

  if (is_text) {
    const Utf8Progress progress = ValidatePiece(
        kernels(), message.utf8,
        {piece.data(), masked ? place : nullptr, piece.size(), key});
    const PayloadVerdict verdict =
        JudgeText(progress, piece.size(), ends_message);
    if (verdict.rule != Rule::kNone) [[unlikely]] {
      if (masked) Mask(kernels(), {place, progress.valid}, key);
      return Failure(verdict.rule, verdict.size);
    }
    message.utf8 = progress.state;
  }

  if (ends_message) {  // F-01, F-02
    message.type = Message::Type::kNone;
    incoming_.message_size = 0;
  } else {
    message.type = type;
    incoming_.message_size += piece.size();
  }
  // Last, so that little has to be kept across a call to a kernel.
  if (!is_text && masked) [[likely]] {
    MaskBytes(kernels(), piece.data(), place, piece.size(), key);
  }
  return {.type = is_text ? EventType::kText : EventType::kBinary,
          .ends_message = ends_message,
          .consumed = piece.size(),
          .payload = {place, piece.size()}};
}

// The short path: a valid data frame that lies whole in the input needs no
// reply, and leaves nothing for the decoder to remember.
template <int kFirstByte>
Connection::WholeFrame Connection::TakeWholeFrame(std::span<uint8_t> input) {
  const auto first_byte =
      static_cast<uint8_t>(kFirstByte == kAnyByte ? input[0] : kFirstByte);
  FrameHeader header;
  const HeaderVerdict verdict =
      ParseHeader(first_byte, input, role(), NextFrameBounds(), header);
  const size_t size = verdict.size;
  if (size == 0 || verdict.rule != Rule::kNone || IsControl(header.opcode) ||
      header.length > input.size() - size) [[unlikely]] {
    return {};
  }
  const auto length = static_cast<size_t>(header.length);
  uint8_t* const data = input.data() + size;
  const Event event =
      AcceptData(header.opcode, {data, length}, data, header.key, header.fin);
  if (event.type == EventType::kFail) return {};
  return {event.type, event.ends_message, static_cast<uint32_t>(size), length};
}

template Connection::WholeFrame
Connection::TakeWholeFrame<Connection::kWholeBinary>(std::span<uint8_t> input);
template Connection::WholeFrame
Connection::TakeWholeFrame<Connection::kWholeText>(std::span<uint8_t> input);
template Connection::WholeFrame
Connection::TakeWholeFrame<Connection::kAnyByte>(std::span<uint8_t> input);

// The short path, frame after frame. Unfragmented messages have a faster loop.
[[gnu::flatten]] Batch Connection::TakeWholeFrames(std::span<uint8_t> input,
                                                   std::span<Event> events) {
  std::span<uint8_t> rest = input;
  std::span<Event> unused = events;
  while (!rest.empty() && !unused.empty()) {
    const DataFrameBounds bounds = NextFrameBounds();
    Batch taken;
    if (bounds.may_start) {  // F-04
      taken =
          ReadMessageRun(role(), kernels(), bounds.max_length, rest, unused);
    }
    if (taken.count == 0) {
      const WholeFrame frame = TakeWholeFrame<kAnyByte>(rest);
      if (frame.type == EventType::kNone) break;
      unused[0] = frame.EventIn(rest);
      taken = {.count = 1, .consumed = unused[0].consumed};
    }
    rest = rest.subspan(taken.consumed);
    unused = unused.subspan(taken.count);
  }
  return {.count = events.size() - unused.size(),
          .consumed = input.size() - rest.size()};
}

// Returns kNone, and changes nothing, if the piece breaks M-08.
EventType Connection::TakeMiddlePiece(std::span<uint8_t> piece,
                                      uint8_t* place) {
  FrameDecoder& decoder = incoming_.decoder;
  const Event event = AcceptData(decoder.header().opcode, piece, place,
                                 decoder.key(), /*ends_message=*/false);
  if (event.type == EventType::kFail) return EventType::kNone;
  decoder.SkipPayload(piece.size());
  return event.type;
}

// The same for one byte. It calls no kernel, so it saves no registers either.
EventType Connection::TakeMiddleByte(uint8_t masked, uint8_t* place) {
  FrameDecoder& decoder = incoming_.decoder;
  Message& message = incoming_.message;
  const Message::Type type = message.TypeWith(decoder.header().opcode);
  const bool is_text = type == Message::Type::kText;
  const uint8_t byte = masked ^ decoder.key()[0];
  if (is_text && (message.utf8 != Utf8State::kComplete || byte >= 0x80))
      [[unlikely]] {
    const Utf8State next = NextUtf8State(message.utf8, byte);
    if (next == Utf8State::kInvalid) return EventType::kNone;  // M-08
    message.utf8 = next;
  }
  message.type = type;
  ++incoming_.message_size;
  decoder.SkipPayload(1);
  if (role() == Role::kServer) *place = byte;
  return is_text ? EventType::kText : EventType::kBinary;
}

Event Connection::ReceiveInSteps(std::span<uint8_t> input,
                                 std::span<uint8_t> output,
                                 std::span<uint8_t> pieces) {
  const Incoming before = incoming_;
  Event event = Read(input, pieces);

  const SendResult reply = Reply(event, output);
  if (reply.status == SendStatus::kNeedRoom) {
    // No event that needs a reply has changed the input.
    incoming_ = before;
    return {.type = EventType::kNeedRoom, .room_needed = reply.room_needed};
  }
  event.written = reply.written;
  if (event.type == EventType::kClose || event.type == EventType::kFail) {
    state_ = State::kClosed;  // S-01, S-06, M-05
  }
  return event;
}

// Takes what is missing of a header, then what is here of the payload (M-04).
[[gnu::always_inline]] inline Event Connection::Read(
    std::span<uint8_t> input, std::span<uint8_t> pieces) {
  FrameDecoder& decoder = incoming_.decoder;
  size_t header_size = 0;
  if (decoder.remaining() == 0) {
    const DecodeStep step = decoder.ReadHeader(input, NextFrameBounds());
    if (step.type == DecodeStep::Type::kFail) {
      return Failure(step.rule, step.consumed);
    }
    if (step.consumed == input.size() && !step.ends_frame) {
      return {.consumed = step.consumed};
    }
    header_size = step.consumed;
  }

  const auto piece = decoder.PayloadIn(input.subspan(header_size));
  Event event = IsControl(decoder.header().opcode)
                    ? ReadControl(piece)
                    : ReadData(piece, PlaceFor(piece, pieces));
  decoder.SkipPayload(event.consumed);
  event.consumed += header_size;
  return event;
}

[[gnu::always_inline]] inline Event Connection::ReadData(
    std::span<uint8_t> piece, uint8_t* place) {
  const FrameDecoder& decoder = incoming_.decoder;
  const FrameHeader& header = decoder.header();
  const bool ends_message = header.fin && piece.size() == decoder.remaining();
  const Event event =
      AcceptData(header.opcode, piece, place, decoder.key(), ends_message);
  if (event.type != EventType::kFail || event.consumed <= 1) return event;

  // What precedes the offending byte is streamed first, as it would be under
  // another cut. The next call starts at that byte, and fails.
  return AcceptData(header.opcode, piece.first(event.consumed - 1), place,
                    decoder.key(), /*ends_message=*/false);
}

// Control payload gathers apart, and leaves the message alone (C-01).
[[gnu::always_inline]] inline Event Connection::ReadControl(
    std::span<const uint8_t> piece) {
  const FrameDecoder& decoder = incoming_.decoder;
  const FrameHeader& header = decoder.header();
  const auto earlier = static_cast<size_t>(header.length - decoder.remaining());
  MaskBytes(kernels(), piece.data(), control_payload_ + earlier, piece.size(),
            decoder.key());
  const std::span<const uint8_t> payload(control_payload_,
                                         earlier + piece.size());
  const bool is_whole = payload.size() == header.length;

  if (header.opcode == Opcode::kClose) {
    const PayloadVerdict verdict = JudgeCloseBody(kernels(), payload, is_whole);
    if (verdict.rule != Rule::kNone) {
      return Failure(verdict.rule, verdict.size - earlier);
    }
  }
  Event event = is_whole ? ControlEvent(header.opcode, payload) : Event{};
  event.consumed = piece.size();
  return event;
}

// Writes the frame that `event` calls for, if there is one.
[[gnu::always_inline]] inline SendResult Connection::Reply(
    const Event& event, std::span<uint8_t> output) {
  constexpr SendResult kNoReply = {SendStatus::kSent};
  switch (event.type) {
    case EventType::kPing:  // C-04, C-05
      return WriteFrame(Opcode::kPong, Fin::kLast, event.payload, output);
    case EventType::kClose:                         // S-05
    case EventType::kFail: {                        // M-05
      if (state_ != State::kOpen) return kNoReply;
      uint8_t body[kCloseCodeSize];
      StoreBigEndian16(event.code, body);
      const size_t size =
          event.code == kCloseNoCode ? 0 : sizeof(body);  // M-06
      return WriteFrame(Opcode::kClose, Fin::kLast, {body, size}, output);
    }
    default:  // C-06
      return kNoReply;
  }
}

}  // namespace wsfuzz::core
