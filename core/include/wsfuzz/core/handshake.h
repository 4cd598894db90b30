// The opening handshake (RFC 6455, 4), from the first byte to a Connection.
// docs/behaviour.md has the exact rules.
//
// A handshake does no I/O and never allocates. It keeps the peer's head in a
// buffer of the caller's, whose size is the longest head to accept. The caller
// leaves that buffer alone for as long as it uses the handshake or its views.
//
// Each call writes one whole head or none to the front of its `output`, which
// must not overlap its other arguments or the buffer.

#ifndef WSFUZZ_CORE_HANDSHAKE_H_
#define WSFUZZ_CORE_HANDSHAKE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/deflate_negotiation.h"
#include "wsfuzz/core/event.h"
#include "wsfuzz/core/fields.h"
#include "wsfuzz/core/handshake_checks.h"
#include "wsfuzz/core/head_reader.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

enum class HandshakeState : uint8_t {
  kWriting,  // It is the application's turn to send its head.
  kReading,  // The peer's head has yet to end.
  kOpen,     // Call Upgrade(). All later bytes are frames.
  kClosed,   // Write out what is left, then end the transport.
};

struct HandshakeEvent {
  enum class Type : uint8_t {
    kNone,      // There is nothing to report.
    kRequest,   // A server has a valid request, to accept or refuse.
    kOpen,      // A client has a valid response.
    kFail,      // The peer broke `rule`. Now closed.
    kNeedRoom,  // A refusal needs `room_needed` bytes. Nothing changed.
  };

  Type type = Type::kNone;
  Rule rule = Rule::kNone;
  uint16_t status = 0;  // Of the refusal that a server has written.

  // How many bytes of the input were taken. The last of them caused the event.
  size_t consumed = 0;
  size_t written = 0;
  size_t room_needed = 0;
};

// An output of this size takes any refusal that has no field of the caller's,
// so Receive() never asks for more.
inline constexpr size_t kMaxRefusalSize = 128;

// What a server adds to its 101.
struct Acceptance {
  std::string_view subprotocol;  // One that was offered, or empty for none.
  std::span<const Field> fields;
  // Takes up an offer of compression, with these wishes. Empty declines it.
  std::optional<DeflateParameters> deflate = {};
};

// The calls that send return kOutOfSequence unless the state is kWriting, and
// kInvalidHead for a string that may not stand in a head, a field that is the
// handshake's own, or a window size that is out of range.
class ServerHandshake {
 public:
  explicit ServerHandshake(std::span<uint8_t> buffer) : reader_(buffer) {}

  HandshakeState state() const { return state_; }

  // Takes bytes from the front of `input`, up to the request's end, and writes
  // the refusal of a bad one. After a valid request it takes nothing: keep what
  // is left for the connection. Once closed, it discards all input.
  [[nodiscard]] HandshakeEvent Receive(std::span<const uint8_t> input,
                                       std::span<uint8_t> output);

  // Filled in from kRequest on.
  const Request& request() const { return request_; }

  // Writes the 101, and opens.
  [[nodiscard]] SendResult Accept(const Acceptance& acceptance,
                                  std::span<uint8_t> output);
  // Writes a response with no body and a status from 300 to 599, and closes.
  [[nodiscard]] SendResult Refuse(uint16_t status,
                                  std::span<const Field> fields,
                                  std::span<uint8_t> output);

  // As Connection::EndTransport().
  Event EndTransport();

  // The connection, if the state is kOpen. It does not need the buffer.
  std::optional<Connection> Upgrade(const Options& options = {}) const;
  // If the 101 agreed on compression, make a DeflateConnection with this.
  const std::optional<DeflateParameters>& deflate() const { return deflate_; }

 private:
  HeadReader reader_;
  Request request_;
  std::optional<DeflateParameters> deflate_;
  HandshakeState state_ = HandshakeState::kReading;
};

// What a client asks for.
struct Offer {
  std::string_view host;        // With the port, unless that is the default.
  std::string_view path = "/";  // With the query, and percent-encoded.
  std::string_view origin;      // Empty for none.
  // The best first. These alone must last as long as the handshake.
  std::span<const std::string_view> subprotocols;
  std::span<const Field> fields;
  // Offers compression, with these wishes.
  std::optional<DeflateParameters> deflate = {};
};

class ClientHandshake {
 public:
  explicit ClientHandshake(std::span<uint8_t> buffer) : reader_(buffer) {}

  HandshakeState state() const { return state_; }

  // Writes the request, and is refused as a server's calls are. `nonce` must be
  // random, and new for each connection.
  [[nodiscard]] SendResult SendRequest(const Offer& offer, const Nonce& nonce,
                                       std::span<uint8_t> output);

  // Takes bytes from the front of `input`, up to the response's end. It takes
  // none before the request is sent, or once open: what is left then is the
  // connection's. Once closed, it discards all input.
  [[nodiscard]] HandshakeEvent Receive(std::span<const uint8_t> input);

  // Filled in once a whole head with a well-formed status line has come, even
  // if it fails the handshake, so that the caller can follow a redirect.
  const Response& response() const { return response_; }

  // As Connection::EndTransport().
  Event EndTransport();

  // The connection, if the state is kOpen. It does not need the buffer.
  std::optional<Connection> Upgrade(KeySource keys,
                                    const Options& options = {}) const;
  // If the 101 agreed on compression, make a DeflateConnection with this.
  const std::optional<DeflateParameters>& deflate() const {
    return response_.deflate;
  }

 private:
  HeadReader reader_;
  HandshakeKey key_;
  std::span<const std::string_view> offered_;
  std::optional<DeflateParameters> deflate_offer_;
  Response response_;
  HandshakeState state_ = HandshakeState::kWriting;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_HANDSHAKE_H_
