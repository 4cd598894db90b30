#include "fuzz/scenario/compressed.h"

#include "fuzz/scenario/lift.h"

namespace wsfuzz {

std::vector<CompressedSteps> FindCompressed(std::span<const Step> steps) {
  std::vector<CompressedSteps> messages;
  bool is_inside = false;
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto* frame = std::get_if<WireFrame>(&steps[i]);
    if (!frame || IsControl(frame->opcode)) continue;
    if (frame->opcode != Opcode::kContinuation) {
      is_inside = StartsMessage(frame->opcode) && (frame->rsv & kRsv1) != 0;
      if (is_inside) messages.emplace_back();
    }
    if (!is_inside) continue;
    CompressedSteps& message = messages.back();
    message.frames.push_back(i);
    frame->data.ExpandInto(message.payload);
    message.is_finished = frame->fin && !frame->length;
    is_inside = !frame->fin;
  }
  return messages;
}

void SetPayload(const CompressedSteps& message, ByteView payload,
                std::span<Step> steps) {
  ByteCursor rest(payload);
  for (const size_t index : message.frames) {
    Data& data = *DataOf(steps[index]);
    data = Fold(
        rest.Take(index == message.frames.back() ? UINT64_MAX : data.size()));
  }
}

void ForEachInflated(
    std::span<const Step> steps, uint64_t most,
    const std::function<void(const CompressedSteps&, const deflate::Inflation&,
                             ByteView)>& visit) {
  deflate::Inflater inflater;
  for (const CompressedSteps& message : FindCompressed(steps)) {
    const deflate::Inflation inflation =
        inflater.Take(message.payload, message.is_finished, most);
    if (inflation.trouble != deflate::Trouble::kNone) return;
    most -= inflation.size;
    visit(message, inflation, inflater.OutputOf(inflation));
  }
}

Scenario WithoutCompression(Scenario scenario, uint64_t most) {
  std::vector<Step>& steps = scenario.steps;
  ForEachInflated(steps, most,
                  [&](const CompressedSteps& message,
                      const deflate::Inflation& /*how*/, ByteView inflated) {
                    SetPayload(message, inflated, steps);
                    std::get<WireFrame>(steps[message.frames[0]]).rsv ^= kRsv1;
                  });
  if (const auto rest = FindCompressed(steps); !rest.empty()) {
    steps.resize(rest[0].frames[0]);
  }
  scenario.settings.handshake.reset();
  return scenario;
}

}  // namespace wsfuzz
