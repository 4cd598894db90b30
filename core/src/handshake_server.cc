// The server's side of the opening handshake (RFC 6455, 4.2).

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "head_writer.h"
#include "http_text.h"
#include "wsfuzz/core/handshake.h"

namespace wsfuzz::core {
namespace {

RequestLine SplitRequestLine(std::string_view line) {
  const std::string_view method = TakeUntil(line, ' ');
  const std::string_view target = TakeUntil(line, ' ');
  return {.method = method, .target = target, .version = line};
}

// A status line may go without one (RFC 9112, 4).
std::string_view ReasonPhrase(uint16_t status) {
  if (status == 400) return "Bad Request";
  if (status == 401) return "Unauthorized";
  if (status == 403) return "Forbidden";
  if (status == 404) return "Not Found";
  if (status == 426) return "Upgrade Required";
  if (status == 431) return "Request Header Fields Too Large";
  if (status == 500) return "Internal Server Error";
  if (status == 503) return "Service Unavailable";
  return "";
}

SendResult WriteRefusal(uint16_t status, std::span<const Field> fields,
                        std::span<uint8_t> output) {
  const char digits[] = {static_cast<char>('0' + status / 100),
                         static_cast<char>('0' + status / 10 % 10),
                         static_cast<char>('0' + status % 10)};
  const auto lines = [&](auto put) {
    put("HTTP/1.1 ", std::string_view(digits, 3), " ", ReasonPhrase(status),
        kCrlf);
    if (status == 426) {
      put("Upgrade: websocket\r\n"
          "Connection: Upgrade, close\r\n"
          "Sec-WebSocket-Version: 13\r\n");  // H-03
    } else {
      put("Connection: close\r\n");
    }
    put("Content-Length: 0\r\n");
  };
  return WriteHead(lines, fields, output);
}

}  // namespace

HandshakeEvent ServerHandshake::Receive(std::span<const uint8_t> input,
                                        std::span<uint8_t> output) {
  using Type = HandshakeEvent::Type;
  if (state_ == HandshakeState::kClosed) return {.consumed = input.size()};
  if (state_ != HandshakeState::kReading) return {};

  const HeadReader before = reader_;
  auto [consumed, ends_head, rule] = reader_.Read(input);
  if (ends_head) {
    rule = CheckRequest(SplitRequestLine(reader_.StartLine()),
                        reader_.FieldLines(), request_);
  }
  if (rule == Rule::kNone) {
    if (!ends_head) return {.consumed = consumed};
    state_ = HandshakeState::kWriting;
    return {.type = Type::kRequest, .consumed = consumed};
  }

  const uint16_t status = StatusFor(rule);
  const SendResult refusal = WriteRefusal(status, {}, output);
  if (refusal.status == SendStatus::kNeedRoom) {
    reader_ = before;
    return {.type = Type::kNeedRoom, .room_needed = refusal.room_needed};
  }
  state_ = HandshakeState::kClosed;
  return {.type = Type::kFail,
          .rule = rule,
          .status = status,
          .consumed = consumed,
          .written = refusal.written};
}

SendResult ServerHandshake::Accept(const Acceptance& acceptance,
                                   std::span<uint8_t> output) {
  if (state_ != HandshakeState::kWriting) return {SendStatus::kOutOfSequence};
  const std::string_view subprotocol = acceptance.subprotocol;
  if (!subprotocol.empty() && !request_.subprotocols.Contains(subprotocol)) {
    return {SendStatus::kInvalidHead};  // H-07
  }
  std::optional<DeflateParameters> agreed;
  if (acceptance.deflate) {
    if (!IsValid(*acceptance.deflate)) return {SendStatus::kInvalidHead};
    agreed = NegotiateDeflate(request_.extensions, *acceptance.deflate);
  }
  const AcceptValue accept = AcceptValueFor(request_.key);
  const auto lines = [&](auto put) {  // H-04
    put("HTTP/1.1 101 Switching Protocols\r\n"
        "Upgrade: websocket\r\n"
        "Connection: Upgrade\r\n");
    put("Sec-WebSocket-Accept: ", accept.view(), kCrlf);
    if (!subprotocol.empty()) {
      put("Sec-WebSocket-Protocol: ", subprotocol, kCrlf);
    }
    if (agreed) {
      put("Sec-WebSocket-Extensions: ", DeflateAnswer(*agreed).view(), kCrlf);
    }
  };
  const SendResult result = WriteHead(lines, acceptance.fields, output);
  if (result.status != SendStatus::kSent) return result;
  deflate_ = agreed;
  state_ = HandshakeState::kOpen;
  return result;
}

SendResult ServerHandshake::Refuse(uint16_t status,
                                   std::span<const Field> fields,
                                   std::span<uint8_t> output) {
  if (state_ != HandshakeState::kWriting) return {SendStatus::kOutOfSequence};
  if (status < 300 || status > 599) return {SendStatus::kInvalidCode};
  const SendResult result = WriteRefusal(status, fields, output);
  if (result.status == SendStatus::kSent) state_ = HandshakeState::kClosed;
  return result;
}

Event ServerHandshake::EndTransport() {
  if (state_ == HandshakeState::kClosed) return {};
  state_ = HandshakeState::kClosed;
  return {.type = EventType::kClose, .code = kCloseTransportLost};
}

std::optional<Connection> ServerHandshake::Upgrade(
    const Options& options) const {
  if (state_ != HandshakeState::kOpen) return std::nullopt;
  return Connection::Server(options);
}

}  // namespace wsfuzz::core
