#include "echo.h"

#include <cstddef>
#include <utility>

namespace wsfuzz::echo {

void Echo::Receive(std::span<uint8_t> input, std::vector<uint8_t>& output) {
  uint8_t reply[core::kMaxReplySize];
  while (!input.empty()) {
    const core::Event event = connection_.Receive(input, reply);
    input = input.subspan(event.consumed);
    output.insert(output.end(), reply, reply + event.written);
    if (event.type == core::EventType::kText ||
        event.type == core::EventType::kBinary) {
      AddPiece(event, output);
    }
  }
}

void Echo::GoAway(std::vector<uint8_t>& output) {
  uint8_t frame[core::kMaxReplySize];
  const core::SendResult result =
      connection_.SendClose(core::kCloseGoingAway, {}, frame);
  output.insert(output.end(), frame, frame + result.written);
}

void Echo::AddPiece(const core::Event& piece, std::vector<uint8_t>& output) {
  message_.insert(message_.end(), piece.payload.begin(), piece.payload.end());
  // Nothing goes back before the end, since the message may still fail.
  if (!piece.ends_message) return;

  const std::vector<uint8_t> message = std::exchange(message_, {});
  const core::Opcode opcode = piece.type == core::EventType::kText
                                  ? core::Opcode::kText
                                  : core::Opcode::kBinary;
  const size_t start = output.size();
  output.resize(start + core::kMaxHeaderSize + message.size());
  // After our Close the core refuses this, and writes nothing.
  const core::SendResult result =
      connection_.Send(opcode, message, std::span(output).subspan(start));
  output.resize(start + result.written);
}

}  // namespace wsfuzz::echo
