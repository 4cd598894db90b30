#include "handshake.h"

namespace wsfuzz::echo {

std::optional<core::Connection> Handshake::Receive(
    std::span<uint8_t>& input, std::vector<uint8_t>& output) {
  uint8_t answer[512];  // Takes a refusal, or a 101 with any parameters.
  const core::HandshakeEvent event = handshake_.Receive(input, answer);
  input = input.subspan(event.consumed);
  size_t written = event.written;
  if (event.type == core::HandshakeEvent::Type::kRequest) {
    // No subprotocol, and compression just as the client asks for it.
    written = handshake_.Accept({.deflate = core::DeflateParameters{}}, answer)
                  .written;
  }
  output.insert(output.end(), answer, answer + written);
  return handshake_.Upgrade({.limit = kMaxMessageSize});
}

}  // namespace wsfuzz::echo
