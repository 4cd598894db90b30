// The receiving half of permessage-deflate. It reads the frames of compressed
// messages with the connection's decoder, and hands all others to the
// connection (D-11).

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "header_rules.h"
#include "mask_words.h"
#include "wire.h"
#include "wsfuzz/core/deflate_connection.h"

namespace wsfuzz::core {
namespace {

constexpr size_t kBlockSize = 16;
constexpr size_t kBlockCount = 4;

// Unmasks a copy of a small part, in blocks that overlap as its size requires.
// Compressed sizes vary, so a branch on the size would often be mispredicted.
[[gnu::always_inline]] inline void UnmaskInBlocks(std::span<const uint8_t> part,
                                                  MaskKey key, uint8_t* copy) {
#pragma GCC unroll 4
  for (size_t block = 0; block < kBlockCount; ++block) {
    const size_t start = std::min(block * kBlockSize, part.size() - kBlockSize);
    MaskShort(&part[start], copy + start, kBlockSize, key.After(start));
  }
}

// The inflater may stop anywhere, and `part` must then be as it was.
[[gnu::always_inline]] inline Inflater::Progress InflateMasked(
    Inflater& inflater, Kernels kernels, std::span<uint8_t> part, MaskKey key,
    std::span<uint8_t> room) {
  uint8_t copy[kBlockCount * kBlockSize];
  if (part.size() >= kBlockSize && part.size() <= sizeof(copy)) {
    UnmaskInBlocks(part, key, copy);
    return inflater.Inflate({copy, part.size()}, room);
  }
  Mask(kernels, part, key);
  const Inflater::Progress progress = inflater.Inflate(part, room);
  Mask(kernels, part, key);
  return progress;
}

}  // namespace

Event DeflateConnection::Receive(std::span<uint8_t> input,
                                 std::span<uint8_t> output,
                                 std::span<uint8_t> inflated) {
  if (inflater_ == nullptr || state() == State::kClosed || input.empty()) {
    return connection_.Receive(input, output);
  }
  if (connection_.incoming_.decoder.at_frame_start()) {
    const auto opcode = static_cast<Opcode>(input[0] & kOpcodeBits);
    const bool has_rsv1 = (input[0] & kRsvBits) == kRsv1Bit;
    if (has_rsv1 && opcode != Opcode::kText && opcode != Opcode::kBinary) {
      return Fail(Rule::kMisplacedRsv1, 1, output);  // D-04
    }
    const bool continues =
        opcode == Opcode::kContinuation && receiving_.message_is_compressed;
    receiving_.frame_is_compressed = has_rsv1 || continues;
  }
  if (!receiving_.frame_is_compressed) {
    return connection_.Receive(input, output);
  }

  const Connection::Incoming before = connection_.incoming_;
  Event event = Read(input, inflated);
  if (event.type != EventType::kFail) return event;
  event = Fail(event.rule, event.consumed, output);
  // The inflater cannot go back, and need not: the fault is kept, so the next
  // call discards the same bytes and fails at the same one.
  if (event.type == EventType::kNeedRoom) connection_.incoming_ = before;
  return event;
}

Batch DeflateConnection::ReceiveBatch(std::span<uint8_t> input,
                                      std::span<uint8_t> output,
                                      std::span<Event> events,
                                      std::span<uint8_t> inflated) {
  if (inflater_ == nullptr || state() == State::kClosed || events.empty()) {
    return connection_.ReceiveBatch(input, output, events, inflated);
  }
  // The connection stops at RSV1, but would take a compressed continuation.
  if (connection_.incoming_.decoder.at_frame_start() &&
      !receiving_.message_is_compressed) {
    const Batch batch = connection_.TakeWholeFrames(input, events);
    if (batch.count != 0) return batch;
  }
  events[0] = Receive(input, output, inflated);
  return {.count = 1, .consumed = events[0].consumed};
}

// Takes what is missing of a header, then some of the payload.
[[gnu::always_inline]] inline Event DeflateConnection::Read(
    std::span<uint8_t> input, std::span<uint8_t> inflated) {
  FrameDecoder& decoder = connection_.incoming_.decoder;
  size_t header_size = 0;
  if (decoder.remaining() == 0) {
    const DecodeStep step = ReadHeader(input);
    if (step.type == DecodeStep::Type::kFail) {
      return {.type = EventType::kFail,
              .rule = step.rule,
              .consumed = step.consumed};
    }
    if (step.consumed == input.size() && !step.ends_frame) {
      return {.consumed = step.consumed};
    }
    header_size = step.consumed;
  }

  Event event =
      ReadPiece(decoder.PayloadIn(input.subspan(header_size)), inflated);
  decoder.SkipPayload(event.consumed);
  event.consumed += header_size;
  return event;
}

// The decoder gets the header without RSV1, and with no bound on its length.
[[gnu::always_inline]] inline DecodeStep DeflateConnection::ReadHeader(
    std::span<const uint8_t> input) {
  Connection::Incoming& incoming = connection_.incoming_;
  const bool in_message = incoming.message.type != Message::Type::kNone;
  const DataFrameBounds bounds = {.may_continue = in_message,
                                  .may_start = !in_message};
  FrameDecoder& decoder = incoming.decoder;
  if (!decoder.at_frame_start()) return decoder.ReadHeader(input, bounds);

  // The short path: a valid header that lies whole in the input.
  const uint8_t first_byte = input[0] & uint8_t{0xFF ^ kRsv1Bit};
  FrameHeader header;
  const HeaderVerdict verdict =
      ParseHeader(first_byte, input, connection_.role(), bounds, header);
  if (verdict.size != 0 && verdict.rule == Rule::kNone) [[likely]] {
    decoder.StartFrame(header);
    return {.type = DecodeStep::Type::kHeader,
            .ends_frame = header.length == 0,
            .consumed = verdict.size};
  }
  uint8_t bytes[kMaxHeaderSize];
  const size_t size = std::min(input.size(), sizeof(bytes));
  std::memcpy(bytes, input.data(), size);
  bytes[0] = first_byte;
  return decoder.ReadHeader({bytes, size}, bounds);
}

[[gnu::always_inline]] inline Event DeflateConnection::ReadPiece(
    std::span<uint8_t> piece, std::span<uint8_t> inflated) {
  Connection::Incoming& incoming = connection_.incoming_;
  const FrameHeader& header = incoming.decoder.header();
  incoming.message.type = incoming.message.TypeWith(header.opcode);
  receiving_.message_is_compressed = true;

  Rule& fault = receiving_.fault;
  Event event;
  if (fault == Rule::kNone && !piece.empty()) {
    event = InflatePiece(piece, inflated);
  }
  if (fault != Rule::kNone) event.consumed = piece.size();
  event.type = incoming.message.type == Message::Type::kText
                   ? EventType::kText
                   : EventType::kBinary;
  if (event.consumed != incoming.decoder.remaining()) return event;

  if (header.fin && fault == Rule::kNone) fault = EndMessage();
  if (fault == Rule::kNone) {
    event.ends_message = header.fin;
  } else if (header.fin || fault != Rule::kCorruptStream) {
    if (event.payload.empty()) {
      return {
          .type = EventType::kFail, .rule = fault, .consumed = event.consumed};
    }
    // What precedes the fault is streamed first, as it would be under another
    // cut. The next call takes the frame's last byte, and fails.
    --event.consumed;
  }
  return event;
}

// Fills in only `consumed` and `payload`, and notes a fault.
[[gnu::always_inline]] inline Event DeflateConnection::InflatePiece(
    std::span<uint8_t> piece, std::span<uint8_t> inflated) {
  Connection::Incoming& incoming = connection_.incoming_;
  const uint64_t allowed = connection_.limit_ - incoming.message_size;
  std::span<uint8_t> room = inflated;
  if (room.size() > allowed) room = room.first(static_cast<size_t>(allowed));
  uint8_t excess;
  if (allowed == 0) room = {&excess, 1};

  auto [consumed, written, corrupt] = Feed(piece, room);
  receiving_.is_byte_ahead = consumed == piece.size() && written == room.size();
  if (receiving_.is_byte_ahead) --consumed;

  // Each of these faults lies earlier in the stream than the one before it.
  if (corrupt) receiving_.fault = Rule::kCorruptStream;  // D-13
  if (written > allowed) {
    receiving_.fault = Rule::kInflatedTooBig;  // D-10
    written = 0;
  }
  if (incoming.message.type == Message::Type::kText) {
    const Utf8Progress text = ValidateUtf8(
        connection_.kernels(), incoming.message.utf8, inflated.first(written));
    if (text.valid < written) {
      receiving_.fault = Rule::kInvalidInflatedText;  // D-09
      written = text.valid;
    }
    incoming.message.utf8 = text.state;
  }
  incoming.message_size += written;
  return {.consumed = consumed, .payload = inflated.first(written)};
}

// Inflates until `piece` is used up or `room` is full (D-05).
[[gnu::always_inline]] inline Inflater::Progress DeflateConnection::Feed(
    std::span<uint8_t> piece, std::span<uint8_t> room) {
  const MaskKey key = connection_.incoming_.decoder.key();
  Inflater::Progress total = {.consumed = receiving_.is_byte_ahead ? 1U : 0U};
  do {
    // A small room seldom takes more than its own size to fill.
    const std::span<uint8_t> part = piece.subspan(
        total.consumed, std::min(piece.size() - total.consumed, room.size()));
    const std::span<uint8_t> rest = room.subspan(total.written);
    const Inflater::Progress step =
        connection_.role() == Role::kServer
            ? InflateMasked(*inflater_, connection_.kernels(), part,
                            key.After(total.consumed), rest)
            : inflater_->Inflate(part, rest);
    total.consumed += step.consumed;
    total.written += step.written;
    total.corrupt = step.corrupt;
  } while (!total.corrupt && total.consumed < piece.size() &&
           total.written < room.size());
  return total;
}

// Returns the rule that the message's end breaks, or else readies for the next.
[[gnu::always_inline]] inline Rule DeflateConnection::EndMessage() {
  Connection::Incoming& incoming = connection_.incoming_;
  if (!inflater_->EndMessage()) return Rule::kCorruptStream;  // D-13
  if (incoming.message.utf8 != Utf8State::kComplete) {
    return Rule::kInvalidInflatedText;  // D-09
  }
  if (!receiving_.keeps_window) inflater_->Forget();  // D-07
  incoming.message = {};
  incoming.message_size = 0;
  receiving_.message_is_compressed = false;
  return Rule::kNone;
}

Event DeflateConnection::Fail(Rule rule, size_t consumed,
                              std::span<uint8_t> output) {
  const uint16_t code = CloseCodeFor(rule);
  // This writes nothing if our Close has gone already.
  const SendResult reply = connection_.SendClose(code, {}, output);
  if (reply.status == SendStatus::kNeedRoom) {
    return {.type = EventType::kNeedRoom, .room_needed = reply.room_needed};
  }
  connection_.state_ = State::kClosed;  // M-05
  return {.type = EventType::kFail,
          .rule = rule,
          .code = code,
          .consumed = consumed,
          .written = reply.written};
}

}  // namespace wsfuzz::core
