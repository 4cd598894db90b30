// Whole messages from the pieces that a connection streams.

#ifndef WSFUZZ_CORE_MESSAGE_ASSEMBLER_H_
#define WSFUZZ_CORE_MESSAGE_ASSEMBLER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/event.h"

namespace wsfuzz::core {

struct Assembly {
  enum class Status : uint8_t {
    kIncomplete,
    kComplete,  // `message` is whole, and of the last piece's type.
    kDropped,   // The message that just ended was larger than the buffer.
  };

  Status status = Status::kIncomplete;
  // Lasts until the next Add(), and no longer than the last piece's input.
  std::span<const uint8_t> message;
};

// Serves one connection. With a buffer as large as that connection's limit, it
// never drops a message.
class MessageAssembler {
 public:
  // The caller keeps `buffer` alive, and leaves it alone.
  explicit MessageAssembler(std::span<uint8_t> buffer) : buffer_(buffer) {}

  // Takes a kText or kBinary event. A message that comes in one piece is handed
  // back where it lies, with no copy.
  [[nodiscard]] Assembly Add(const Event& piece) {
    const uint8_t* start = piece.payload.data();
    uint64_t size = piece.payload.size();
    if (size_ != 0 || !piece.ends_message) [[unlikely]] {
      Append(piece.payload);
      if (!piece.ends_message) return {};
      start = buffer_.data();
      size = size_;
      size_ = 0;
    }
    if (size > buffer_.size()) return {Assembly::Status::kDropped, {}};
    return {Assembly::Status::kComplete, {start, static_cast<size_t>(size)}};
  }

  // The unused part of the buffer, for Connection::ReceiveBatch(). Add() need
  // not copy a piece that lies at its front. Writing there ends the life of the
  // last message.
  std::span<uint8_t> room() const {
    if (size_ > buffer_.size()) return {};
    return buffer_.subspan(static_cast<size_t>(size_));
  }

 private:
  void Append(std::span<const uint8_t> piece);

  std::span<uint8_t> buffer_;
  // Of the message so far. Larger than the buffer once it has overflowed.
  uint64_t size_ = 0;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_MESSAGE_ASSEMBLER_H_
