// The sending half of permessage-deflate: each call is flushed into one frame.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "wire.h"
#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/frame_encoder.h"

namespace wsfuzz::core {
namespace {

constexpr uint8_t kEmptyStoredBlock[] = {0x00, 0x00, 0x00, 0xFF, 0xFF};
// How much of that block is left off a message's end (RFC 7692, 7.2.1).
constexpr size_t kTailSize = 4;

}  // namespace

SendResult DeflateConnection::Send(Opcode opcode,
                                   std::span<const uint8_t> payload,
                                   std::span<uint8_t> output, Fin fin,
                                   Compress compress) {
  const bool is_compressed = opcode == Opcode::kContinuation
                                 ? sending_.message_is_compressed
                                 : compress == Compress::kYes;
  if (deflater_ == nullptr || IsControl(opcode) || !is_compressed) {
    return connection_.Send(opcode, payload, output, fin);  // D-11
  }

  // Given no room, the connection only says whether it refuses the call.
  const SendResult trial = connection_.Send(opcode, payload, {}, fin);
  if (trial.status != SendStatus::kNeedRoom) return trial;
  const size_t room_needed = MaxCompressedFrameSize(payload.size());
  if (output.size() < room_needed) {
    return {.status = SendStatus::kNeedRoom, .room_needed = room_needed};
  }

  size_t size =
      Deflate(payload, output.first(room_needed).subspan(kMaxHeaderSize));
  if (size == 0) return {SendStatus::kCodecFailed};
  if (fin == Fin::kLast) size -= kTailSize;  // D-05
  NoteSent(opcode, fin, payload);
  return {.status = SendStatus::kSent,
          .written = WrapInFrame(opcode, fin, size, output)};
}

size_t DeflateConnection::Deflate(std::span<const uint8_t> payload,
                                  std::span<uint8_t> body) {
  // D-12: a codec that has just been flushed may write nothing for no data.
  if (payload.empty()) {
    std::memcpy(body.data(), kEmptyStoredBlock, sizeof(kEmptyStoredBlock));
    return sizeof(kEmptyStoredBlock);
  }
  if (sending_.must_restart) deflater_->Restart(sending_.window_bits);  // D-08
  sending_.must_restart = false;
  return deflater_->Deflate(payload, body);
}

void DeflateConnection::NoteSent(Opcode opcode, Fin fin,
                                 std::span<const uint8_t> payload) {
  Message& message = connection_.outgoing_;
  sending_.message_is_compressed = fin == Fin::kMore;
  if (fin == Fin::kLast) {
    message = {};
    if (!sending_.keeps_window) sending_.must_restart = true;  // D-07
    return;
  }
  message.type = message.TypeWith(opcode);
  if (message.type == Message::Type::kText) {
    message.utf8 =
        ValidateUtf8(connection_.kernels(), message.utf8, payload).state;
  }
}

// Makes a frame of the `size` bytes that follow the room for the longest
// header, and returns its size.
size_t DeflateConnection::WrapInFrame(Opcode opcode, Fin fin, size_t size,
                                      std::span<uint8_t> output) {
  FrameHeader header = {.opcode = opcode,
                        .fin = fin == Fin::kLast,
                        .masked = connection_.role() == Role::kClient,
                        .length = size};
  const KeySource keys = connection_.keys_;
  if (header.masked) header.key = keys.next(keys.context);
  const size_t header_size = EncodeHeader(header, output);
  if (opcode != Opcode::kContinuation) output[0] |= kRsv1Bit;  // D-04

  const std::span<uint8_t> body = output.subspan(header_size, size);
  std::memmove(body.data(), &output[kMaxHeaderSize], size);
  if (header.masked) Mask(connection_.kernels(), body, header.key);
  return header_size + size;
}

}  // namespace wsfuzz::core
