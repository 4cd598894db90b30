// What a connection tells the application about received bytes.

#ifndef WSFUZZ_CORE_EVENT_H_
#define WSFUZZ_CORE_EVENT_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

enum class EventType : uint8_t {
  kNone,      // All input is taken, and there is nothing to report.
  kText,      // `payload` is the next piece of a message, and may be empty.
  kBinary,    // Likewise.
  kPing,      // With its whole `payload`. The Pong is written already.
  kPong,      // With its whole `payload`.
  kClose,     // With `code`, and the reason as `payload`. Now closed.
  kFail,      // The peer broke `rule`, which costs `code`. Now closed.
  kNeedRoom,  // A reply needs `room_needed` bytes of output. Nothing changed.
};

struct Event {
  EventType type = EventType::kNone;
  // Whether this piece completes its message. Until then the message may still
  // fail, and a piece of text may end inside a character.
  bool ends_message = false;
  Rule rule = Rule::kNone;
  uint16_t code = 0;

  // How many bytes of the input were taken. The last of them caused the event.
  size_t consumed = 0;
  // Unmasked. A message's piece is part of the input, or of the `pieces` of
  // ReceiveBatch(). A control frame's payload lies in the connection, and lasts
  // until its next Receive().
  std::span<const uint8_t> payload = {};

  // How many bytes of reply are at the front of the output: none, or one frame.
  size_t written = 0;
  size_t room_needed = 0;
};

// What one ReceiveBatch() did.
struct Batch {
  size_t count = 0;     // How many events it stored, from the first on.
  size_t consumed = 0;  // The sum of their `consumed`.
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_EVENT_H_
