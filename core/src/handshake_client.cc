// The client's side of the opening handshake (RFC 6455, 4.1).

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "head_writer.h"
#include "http_grammar.h"
#include "http_text.h"
#include "wsfuzz/core/handshake.h"

namespace wsfuzz::core {
namespace {

bool IsVisibleAscii(std::string_view text) {
  for (const char c : text) {
    if (c < '!' || c > '~') return false;
  }
  return true;
}

bool AreDistinctTokens(std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (!IsToken(names[i])) return false;
    for (const std::string_view earlier : names.first(i)) {
      if (earlier == names[i]) return false;
    }
  }
  return true;
}

// H-13
bool MayOffer(const Offer& offer) {
  if (offer.deflate && !IsValid(*offer.deflate)) return false;
  if (!IsPath(offer.path)) return false;
  if (!IsHost(offer.host)) return false;
  if (!IsVisibleAscii(offer.origin)) return false;
  return AreDistinctTokens(offer.subprotocols);
}

// Zero if the line is malformed.
uint16_t ParseStatusLine(std::string_view line) {
  if (!IsHttpVersion(TakeUntil(line, ' '))) return 0;
  const std::string_view digits = TakeFront(line, 3);
  if (kDigits.Span(digits) != 3 || !Skip(line, " ") || !IsText(line)) return 0;
  int status = 0;
  for (const char digit : digits) status = status * 10 + (digit - '0');
  return static_cast<uint16_t>(status);
}

}  // namespace

SendResult ClientHandshake::SendRequest(const Offer& offer, const Nonce& nonce,
                                        std::span<uint8_t> output) {
  if (state_ != HandshakeState::kWriting) return {SendStatus::kOutOfSequence};
  if (!MayOffer(offer)) return {SendStatus::kInvalidHead};
  const HandshakeKey key = KeyFor(nonce);
  const auto lines = [&](auto put) {  // H-05
    put("GET ", offer.path, " HTTP/1.1\r\n");
    put("Host: ", offer.host, kCrlf);
    put("Upgrade: websocket\r\n"
        "Connection: Upgrade\r\n");
    put("Sec-WebSocket-Key: ", key.view(), kCrlf);
    put("Sec-WebSocket-Version: 13\r\n");
    if (!offer.origin.empty()) put("Origin: ", offer.origin, kCrlf);
    std::string_view before_name = "Sec-WebSocket-Protocol: ";
    for (const std::string_view name : offer.subprotocols) {
      put(before_name, name);
      before_name = ", ";
    }
    if (!offer.subprotocols.empty()) put(kCrlf);
    if (offer.deflate) {
      put("Sec-WebSocket-Extensions: ", DeflateOffer(*offer.deflate).view(),
          kCrlf);
    }
  };
  const SendResult result = WriteHead(lines, offer.fields, output);
  if (result.status != SendStatus::kSent) return result;
  key_ = key;
  offered_ = offer.subprotocols;
  deflate_offer_ = offer.deflate;
  state_ = HandshakeState::kReading;
  return result;
}

HandshakeEvent ClientHandshake::Receive(std::span<const uint8_t> input) {
  using Type = HandshakeEvent::Type;
  if (state_ == HandshakeState::kClosed) return {.consumed = input.size()};
  if (state_ != HandshakeState::kReading) return {};

  auto [consumed, ends_head, rule] = reader_.Read(input);
  if (ends_head) {
    response_.status = ParseStatusLine(reader_.StartLine());
    if (response_.status != 0) response_.fields = reader_.FieldLines();
    rule = CheckResponse(response_, key_.view(), offered_, deflate_offer_);
  }
  if (rule != Rule::kNone) {
    state_ = HandshakeState::kClosed;
    return {.type = Type::kFail, .rule = rule, .consumed = consumed};
  }
  if (!ends_head) return {.consumed = consumed};
  state_ = HandshakeState::kOpen;
  return {.type = Type::kOpen, .consumed = consumed};
}

Event ClientHandshake::EndTransport() {
  if (state_ == HandshakeState::kClosed) return {};
  state_ = HandshakeState::kClosed;
  return {.type = EventType::kClose, .code = kCloseTransportLost};
}

std::optional<Connection> ClientHandshake::Upgrade(
    KeySource keys, const Options& options) const {
  if (state_ != HandshakeState::kOpen) return std::nullopt;
  return Connection::Client(keys, options);
}

}  // namespace wsfuzz::core
