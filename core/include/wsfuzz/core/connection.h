// One side of a WebSocket connection (RFC 6455, 5 to 8), after the opening
// handshake. docs/behaviour.md has the exact rules, and deflate_connection.h
// adds compression.

#ifndef WSFUZZ_CORE_CONNECTION_H_
#define WSFUZZ_CORE_CONNECTION_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/close_code.h"
#include "wsfuzz/core/event.h"
#include "wsfuzz/core/frame.h"
#include "wsfuzz/core/frame_decoder.h"
#include "wsfuzz/core/kernels.h"
#include "wsfuzz/core/mask.h"
#include "wsfuzz/core/utf8.h"

namespace wsfuzz::core {

enum class State : uint8_t {
  kOpen,
  kClosing,  // Our Close is sent, the peer's has not come.
  kClosed,   // Write out what is left, then end the transport.
};

struct Options {
  // The largest message to accept. It does not bind what is sent.
  uint64_t limit = uint64_t{16} << 20;
  Kernels kernels;
};

// Where a client gets its mask keys, which must be unpredictable (10.3).
// `next(context)` is called once for each frame that is written, replies
// included. `context` must outlive the connection.
struct KeySource {
  MaskKey (*next)(void* context);
  void* context;
};

// Unless the status is kSent, nothing was written and nothing changed.
enum class SendStatus : uint8_t {
  kSent,
  kNeedRoom,  // The call is fine, but the output is too small.
  // The rest are refusals, which no amount of room cures.
  kNotOpen,
  kInvalidFrame,   // A reserved opcode, a fragmented control frame, too long.
  kOutOfSequence,  // A new message inside one, a continuation outside one.
  kInvalidText,    // A text or a reason is not UTF-8.
  kInvalidCode,    // A close code or an HTTP status that may not be sent.
  kInvalidHead,    // A string that may not stand in a handshake's head.
  kCodecFailed,    // The Deflater cannot work, as for lack of memory.
};

struct SendResult {
  SendStatus status;
  size_t written = 0;      // With kSent: one frame, at the front of the output.
  size_t room_needed = 0;  // With kNeedRoom.
};

// Whether a frame is the last of its message.
enum class Fin : bool { kMore, kLast };

// An output of this size takes any reply, so Receive() never asks for more.
inline constexpr size_t kMaxReplySize = 2 + 4 + kMaxControlPayload;

// A connection does no I/O, never allocates, and keeps no pointer to a buffer.
// It is a plain value that may be copied, and used by one thread at a time.
//
// Each call writes one whole frame or none to the front of its `output`, which
// must not overlap its other arguments. Pass those bytes to the transport in
// the order of the calls.
class Connection {
 public:
  static Connection Server(const Options& options = {});
  static Connection Client(KeySource keys, const Options& options = {});

  State state() const { return state_; }

  // Takes bytes from the front of `input`, up to the first event, and writes
  // the Pong or Close that the event calls for. Call again with what is left.
  // Message payload is unmasked in place; bytes not consumed are unchanged.
  //
  // If the reply does not fit, returns kNeedRoom and changes nothing. Any other
  // call consumes at least one byte if there is one. Once closed, it discards
  // all input.
  [[nodiscard]] Event Receive(std::span<uint8_t> input,
                              std::span<uint8_t> output);

  // Does the work of one or more calls of Receive(), and stores their events at
  // the front of `events`. Call again with what is left of the input. The two
  // calls may be mixed; this one is faster when a read holds many messages.
  //
  // A batch is a run of valid data frames that lie whole in `input`, as long as
  // `events` allows, or else any one event. So an event that writes a reply,
  // needs room or closes the connection comes alone, and the messages before it
  // can still be answered. With an empty `events`, the call does nothing.
  //
  // `pieces` saves a copy of a frame that a read has cut: a piece of it that
  // fits may be unmasked to the front of `pieces` instead of in place. Pass
  // MessageAssembler::room(), or nothing. It must overlap no other argument,
  // and its contents may change even if no event points there.
  //
  //   while (!input.empty()) {
  //     Batch batch = connection.ReceiveBatch(input, output, events);
  //     input = input.subspan(batch.consumed);
  //     for (const Event& event : events.first(batch.count)) Handle(event);
  //   }
  [[nodiscard]] Batch ReceiveBatch(std::span<uint8_t> input,
                                   std::span<uint8_t> output,
                                   std::span<Event> events,
                                   std::span<uint8_t> pieces = {});

  // Notes that the transport has ended. Returns kClose with
  // kCloseTransportLost, or kNone if the connection was closed already.
  Event EndTransport();

  // Sends one frame. To fragment a message, send kText or kBinary with
  // Fin::kMore, and the rest as kContinuation; a character may straddle
  // fragments. An output of payload.size() + kMaxHeaderSize always has room.
  [[nodiscard]] SendResult Send(Opcode opcode, std::span<const uint8_t> payload,
                                std::span<uint8_t> output,
                                Fin fin = Fin::kLast);

  // Starts the closing handshake, even inside an outgoing message. `reason` is
  // at most 123 bytes of UTF-8. Go on receiving until the state is kClosed.
  [[nodiscard]] SendResult SendClose(uint16_t code,
                                     std::span<const uint8_t> reason,
                                     std::span<uint8_t> output);
  // The same with no code.
  [[nodiscard]] SendResult SendClose(std::span<uint8_t> output);

 private:
  friend class DeflateConnection;

  // The message in progress in one direction.
  struct Message {
    enum class Type : uint8_t { kNone, kText, kBinary };

    // The type of the message that a data frame with `opcode` belongs to.
    Type TypeWith(Opcode opcode) const {
      if (opcode == Opcode::kContinuation) return type;  // F-06
      return opcode == Opcode::kText ? Type::kText : Type::kBinary;
    }

    Type type = Type::kNone;
    Utf8State utf8 = Utf8State::kComplete;
  };

  // All that reading changes, so that a step can be taken back.
  struct Incoming {
    FrameDecoder decoder;
    Message message;
    uint64_t message_size = 0;
  };

  // What the short path took, if anything. Unlike an Event, it fits registers.
  struct WholeFrame {
    Event EventIn(std::span<uint8_t> input) const {
      return {.type = type,
              .ends_message = ends_message,
              .consumed = header_size + length,
              .payload = {input.data() + header_size, length}};
    }

    EventType type = EventType::kNone;
    bool ends_message = false;
    uint32_t header_size = 0;
    size_t length = 0;
  };

  // First bytes that have a short path of their own. Most frames are whole
  // messages, and given that byte the compiler settles the rules that read it.
  static constexpr int kWholeText = 0x81;
  static constexpr int kWholeBinary = 0x82;
  static constexpr int kAnyByte = -1;

  Connection(Role role, KeySource keys, const Options& options);

  Role role() const { return incoming_.decoder.role(); }
  Kernels kernels() const { return incoming_.decoder.kernels(); }

  bool TakeMiddle(std::span<uint8_t> input, std::span<uint8_t> pieces,
                  Event& event);
  // Where to unmask `piece` to. A client has nothing to unmask.
  uint8_t* PlaceFor(std::span<uint8_t> piece, std::span<uint8_t> pieces) const {
    if (role() == Role::kServer && !piece.empty() &&
        piece.size() <= pieces.size()) {
      return pieces.data();
    }
    return piece.data();
  }

  // connection_receive.cc
  template <int kFirstByte>
  WholeFrame TakeWholeFrame(std::span<uint8_t> input);
  Batch TakeWholeFrames(std::span<uint8_t> input, std::span<Event> events);
  EventType TakeMiddleByte(uint8_t masked, uint8_t* place);
  EventType TakeMiddlePiece(std::span<uint8_t> piece, uint8_t* place);
  Event ReceiveInSteps(std::span<uint8_t> input, std::span<uint8_t> output,
                       std::span<uint8_t> pieces);
  DataFrameBounds NextFrameBounds() const;
  Event Read(std::span<uint8_t> input, std::span<uint8_t> pieces);
  Event ReadData(std::span<uint8_t> piece, uint8_t* place);
  Event ReadControl(std::span<const uint8_t> piece);
  Event AcceptData(Opcode opcode, std::span<uint8_t> piece, uint8_t* place,
                   MaskKey key, bool ends_message);
  SendResult Reply(const Event& event, std::span<uint8_t> output);

  // connection_send.cc
  SendResult SendData(Opcode opcode, Fin fin, std::span<const uint8_t> payload,
                      std::span<uint8_t> output);
  SendResult SendControl(Opcode opcode, Fin fin,
                         std::span<const uint8_t> payload,
                         std::span<uint8_t> output);
  SendResult WriteFrame(Opcode opcode, Fin fin,
                        std::span<const uint8_t> payload,
                        std::span<uint8_t> output);

  Incoming incoming_;
  uint64_t limit_;
  KeySource keys_;
  State state_ = State::kOpen;
  Message outgoing_;
  uint8_t control_payload_[kMaxControlPayload] = {};
};

static_assert(sizeof(Connection) <= 256);

[[gnu::always_inline]] inline Event Connection::Receive(
    std::span<uint8_t> input, std::span<uint8_t> output) {
  if (state_ == State::kClosed || input.empty()) [[unlikely]] {
    return {.consumed = input.size()};  // S-02, S-04
  }
  if (incoming_.decoder.at_frame_start()) [[likely]] {
    const WholeFrame frame =
        input[0] == kWholeBinary ? TakeWholeFrame<kWholeBinary>(input)
        : input[0] == kWholeText ? TakeWholeFrame<kWholeText>(input)
                                 : TakeWholeFrame<kAnyByte>(input);
    if (frame.type != EventType::kNone) [[likely]] {
      return frame.EventIn(input);
    }
  } else if (Event piece; TakeMiddle(input, {}, piece)) {
    return piece;
  }
  // The copy lets the caller keep the short path's event in registers.
  const Event event = ReceiveInSteps(input, output, {});
  return Event{event};
}

[[gnu::always_inline]] inline Batch Connection::ReceiveBatch(
    std::span<uint8_t> input, std::span<uint8_t> output,
    std::span<Event> events, std::span<uint8_t> pieces) {
  if (events.empty()) return {};
  Event& event = events[0];
  if (state_ == State::kClosed || input.empty()) [[unlikely]] {
    event = {.consumed = input.size()};  // S-02, S-04
    return {.count = 1, .consumed = input.size()};
  }
  if (incoming_.decoder.at_frame_start()) {
    const Batch batch = TakeWholeFrames(input, events);
    if (batch.count != 0) return batch;
  } else if (TakeMiddle(input, pieces, event)) {
    return {.count = 1, .consumed = input.size()};
  }
  event = ReceiveInSteps(input, output, pieces);
  return {.count = 1, .consumed = event.consumed};
}

// The short path inside a frame: valid data that stops short of the frame's end
// needs no reply either.
[[gnu::always_inline]] inline bool Connection::TakeMiddle(
    std::span<uint8_t> input, std::span<uint8_t> pieces, Event& event) {
  const FrameDecoder& decoder = incoming_.decoder;
  if (input.size() >= decoder.remaining() ||
      IsControl(decoder.header().opcode)) {
    return false;
  }
  uint8_t* const place = PlaceFor(input, pieces);
  const EventType type = input.size() == 1 ? TakeMiddleByte(input[0], place)
                                           : TakeMiddlePiece(input, place);
  event = {
      .type = type, .consumed = input.size(), .payload = {place, input.size()}};
  return type != EventType::kNone;
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_CONNECTION_H_
