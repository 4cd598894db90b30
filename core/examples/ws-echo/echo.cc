#include "echo.h"

#include <cstddef>
#include <utility>

namespace wsfuzz::echo {

Echo::Echo(const core::Connection& connection,
           const std::optional<core::DeflateParameters>& deflate)
    : connection_(connection) {
  if (!deflate) return;
  // Not zeroed, so that pages which zlib never uses cost nothing.
  codec_ = std::make_unique_for_overwrite<Codec>();
  connection_ = {connection, *deflate, codec_->inflater, codec_->deflater};
}

void Echo::Receive(std::span<uint8_t> input, std::vector<uint8_t>& output) {
  uint8_t reply[core::kMaxReplySize];
  uint8_t inflated[64 << 10];
  while (!input.empty()) {
    const core::Event event = connection_.Receive(input, reply, inflated);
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
  output.resize(start + (codec_ ? core::MaxCompressedFrameSize(message.size())
                                : core::kMaxHeaderSize + message.size()));
  // After our Close the core refuses this, and writes nothing.
  const core::SendResult result =
      connection_.Send(opcode, message, std::span(output).subspan(start));
  output.resize(start + result.written);
}

}  // namespace wsfuzz::echo
