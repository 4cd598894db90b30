// The sending half of a connection: it lets only a valid stream out.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "payload_rules.h"
#include "wire.h"
#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/frame_encoder.h"

namespace wsfuzz::core {

SendResult Connection::Send(Opcode opcode, std::span<const uint8_t> payload,
                            std::span<uint8_t> output, Fin fin) {
  if (state_ != State::kOpen) return {SendStatus::kNotOpen};  // S-03, X-05
  const uint64_t length = payload.size();
  if (IsReserved(opcode) || length > kMaxPayload) {
    return {SendStatus::kInvalidFrame};
  }
  return IsControl(opcode) ? SendControl(opcode, fin, payload, output)
                           : SendData(opcode, fin, payload, output);
}

SendResult Connection::SendClose(std::span<uint8_t> output) {
  return Send(Opcode::kClose, {}, output);
}

SendResult Connection::SendClose(uint16_t code, std::span<const uint8_t> reason,
                                 std::span<uint8_t> output) {
  uint8_t body[kMaxControlPayload];
  if (reason.size() > sizeof(body) - kCloseCodeSize) {
    return {SendStatus::kInvalidFrame};
  }
  StoreBigEndian16(code, body);
  if (!reason.empty()) {
    std::memcpy(body + kCloseCodeSize, reason.data(), reason.size());
  }
  return Send(Opcode::kClose, {body, kCloseCodeSize + reason.size()}, output);
}

SendResult Connection::SendData(Opcode opcode, Fin fin,
                                std::span<const uint8_t> payload,
                                std::span<uint8_t> output) {
  const bool in_message = outgoing_.type != Message::Type::kNone;
  const bool continues = opcode == Opcode::kContinuation;
  if (continues != in_message) return {SendStatus::kOutOfSequence};

  Message message = outgoing_;
  message.type = message.TypeWith(opcode);
  if (message.type == Message::Type::kText) {
    const Utf8Progress progress =
        ValidateUtf8(kernels(), message.utf8, payload);
    const PayloadVerdict verdict =
        JudgeText(progress, payload.size(), fin == Fin::kLast);
    if (verdict.rule != Rule::kNone) return {SendStatus::kInvalidText};
    message.utf8 = progress.state;
  }

  const SendResult result = WriteFrame(opcode, fin, payload, output);
  if (result.status == SendStatus::kSent) {
    outgoing_ = fin == Fin::kLast ? Message{} : message;  // F-11
  }
  return result;
}

SendResult Connection::SendControl(Opcode opcode, Fin fin,
                                   std::span<const uint8_t> payload,
                                   std::span<uint8_t> output) {
  if (fin != Fin::kLast || payload.size() > kMaxControlPayload) {
    return {SendStatus::kInvalidFrame};
  }
  if (opcode != Opcode::kClose) return WriteFrame(opcode, fin, payload, output);

  const Rule rule = JudgeCloseBody(kernels(), payload, /*is_whole=*/true).rule;
  if (rule == Rule::kInvalidUtf8) return {SendStatus::kInvalidText};
  if (rule == Rule::kInvalidCloseCode || payload.size() == 1) {
    return {SendStatus::kInvalidCode};  // M-06
  }
  const SendResult result = WriteFrame(opcode, fin, payload, output);
  if (result.status == SendStatus::kSent) state_ = State::kClosing;
  return result;
}

// Every frame leaves through here, whole or not at all.
SendResult Connection::WriteFrame(Opcode opcode, Fin fin,
                                  std::span<const uint8_t> payload,
                                  std::span<uint8_t> output) {
  FrameHeader header = {.opcode = opcode,
                        .fin = fin == Fin::kLast,
                        .masked = role() == Role::kClient,  // M-03
                        .length = payload.size()};
  const size_t size = HeaderSize(header) + payload.size();
  if (output.size() < size) {
    return {.status = SendStatus::kNeedRoom, .room_needed = size};
  }
  // Only now, so that a call that writes nothing spends no key.
  if (header.masked) header.key = keys_.next(keys_.context);
  return {.status = SendStatus::kSent,
          .written = EncodeFrame(kernels(), header, payload, output)};
}

}  // namespace wsfuzz::core
