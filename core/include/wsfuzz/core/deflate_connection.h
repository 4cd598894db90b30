// permessage-deflate (RFC 7692, 6 and 7.2), as a layer around a Connection.
// docs/behaviour.md has the exact rules.

#ifndef WSFUZZ_CORE_DEFLATE_CONNECTION_H_
#define WSFUZZ_CORE_DEFLATE_CONNECTION_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/deflate_codec.h"
#include "wsfuzz/core/deflate_negotiation.h"

namespace wsfuzz::core {

enum class Compress : bool { kNo, kYes };

// An output of this size takes any frame that is made of `size` bytes.
constexpr size_t MaxCompressedFrameSize(size_t size) {
  const size_t payload = MaxDeflatedSize(size);
  return payload <= SIZE_MAX - kMaxHeaderSize ? payload + kMaxHeaderSize
                                              : SIZE_MAX;
}

// Its calls are Connection's, but for what their comments say. It does no I/O
// and never allocates. A copy shares the codec, so go on with only one of them.
class DeflateConnection {
 public:
  // Takes over a new `connection`. The two halves of the codec must be new too,
  // and last as long as this is used.
  DeflateConnection(const Connection& connection,
                    const DeflateParameters& agreed, Inflater& inflater,
                    Deflater& deflater);
  // For a handshake that agreed on no compression. It acts as `connection`.
  explicit DeflateConnection(const Connection& connection)
      : connection_(connection) {}

  State state() const { return connection_.state(); }

  // A compressed message's piece lies at the front of `inflated`, which may be
  // another buffer in each call. It must overlap no other argument, and must
  // not be empty while the message is short of the limit.
  //
  // A byte of input can stand for many pieces, so a call that returns a piece
  // may consume nothing. Call again with what is left, as ever.
  [[nodiscard]] Event Receive(std::span<uint8_t> input,
                              std::span<uint8_t> output,
                              std::span<uint8_t> inflated);

  // A piece of a compressed message comes alone. If no compression was agreed,
  // `inflated` serves as Connection's `pieces`.
  [[nodiscard]] Batch ReceiveBatch(std::span<uint8_t> input,
                                   std::span<uint8_t> output,
                                   std::span<Event> events,
                                   std::span<uint8_t> inflated);

  Event EndTransport() { return connection_.EndTransport(); }

  // `compress` counts only for a message's first frame. Send secrets with kNo,
  // as the size of a compressed message betrays what it shares with others.
  //
  // Compressing cannot be taken back, so it asks for the room of the worst
  // case: MaxCompressedFrameSize(payload.size()).
  [[nodiscard]] SendResult Send(Opcode opcode, std::span<const uint8_t> payload,
                                std::span<uint8_t> output, Fin fin = Fin::kLast,
                                Compress compress = Compress::kYes);

  [[nodiscard]] SendResult SendClose(uint16_t code,
                                     std::span<const uint8_t> reason,
                                     std::span<uint8_t> output) {
    return connection_.SendClose(code, reason, output);
  }
  [[nodiscard]] SendResult SendClose(std::span<uint8_t> output) {
    return connection_.SendClose(output);
  }

 private:
  using Message = Connection::Message;

  struct Receiving {
    bool keeps_window = true;
    bool frame_is_compressed = false;
    bool message_is_compressed = false;
    // The inflater has had the next byte of input already. It was reported as
    // not consumed, so that the caller comes back for the rest of its output.
    bool is_byte_ahead = false;
    // What stopped the inflating. It waits for its frame's or message's end.
    Rule fault = Rule::kNone;
  };

  struct Sending {
    bool keeps_window = true;
    bool message_is_compressed = false;
    bool must_restart = true;
    uint8_t window_bits = kMaxWindowBits;
  };

  // deflate_receive.cc
  Event Read(std::span<uint8_t> input, std::span<uint8_t> inflated);
  DecodeStep ReadHeader(std::span<const uint8_t> input);
  Event ReadPiece(std::span<uint8_t> piece, std::span<uint8_t> inflated);
  Event InflatePiece(std::span<uint8_t> piece, std::span<uint8_t> inflated);
  Inflater::Progress Feed(std::span<uint8_t> piece, std::span<uint8_t> room);
  Rule EndMessage();
  Event Fail(Rule rule, size_t consumed, std::span<uint8_t> output);

  // deflate_send.cc
  size_t Deflate(std::span<const uint8_t> payload, std::span<uint8_t> body);
  size_t WrapInFrame(Opcode opcode, Fin fin, size_t size,
                     std::span<uint8_t> output);
  void NoteSent(Opcode opcode, Fin fin, std::span<const uint8_t> payload);

  Inflater* inflater_ = nullptr;
  Deflater* deflater_ = nullptr;
  Receiving receiving_;
  Sending sending_;
  Connection connection_;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_DEFLATE_CONNECTION_H_
