#include "handshake.h"

namespace wsfuzz::echo {

std::optional<core::Connection> Handshake::Receive(
    std::span<uint8_t>& input, std::vector<uint8_t>& output) {
  uint8_t answer[256];  // Takes a refusal, or a 101 that adds nothing.
  const core::HandshakeEvent event = handshake_.Receive(input, answer);
  input = input.subspan(event.consumed);
  size_t written = event.written;
  if (event.type == core::HandshakeEvent::Type::kRequest) {
    // Naming no subprotocol and no extension declines all on offer.
    written = handshake_.Accept({}, answer).written;
  }
  output.insert(output.end(), answer, answer + written);
  return handshake_.Upgrade({.limit = kMaxMessageSize});
}

}  // namespace wsfuzz::echo
