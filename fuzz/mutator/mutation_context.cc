#include "fuzz/mutator/mutation_context.h"

#include <algorithm>
#include <utility>

#include "fuzz/mutator/generate.h"

namespace wsfuzz {
namespace {

// What a frame or a call says of its place in a message.
std::pair<Opcode, bool> OpcodeAndFin(const Step& step) {
  if (const auto* send = std::get_if<Send>(&step)) {
    return {send->opcode, send->fin};
  }
  const auto& frame = std::get<WireFrame>(step);
  return {frame.opcode, frame.fin};
}

bool LooksFinal(const Step& step) {
  const auto* frame = std::get_if<WireFrame>(&step);
  if (!frame) return std::holds_alternative<EndOfTransport>(step);
  return frame->opcode == Opcode::kClose || !IsDefined(frame->opcode) ||
         frame->rsv != 0 || frame->length;
}

}  // namespace

std::optional<Flow> Flow::Of(const Step& step) {
  if (const auto* send = std::get_if<Send>(&step)) return Flow{send->side};
  if (std::holds_alternative<WireFrame>(step)) return Flow{};
  return std::nullopt;
}

WireFrame FrameOf(const Step& step) {
  const auto* send = std::get_if<Send>(&step);
  if (!send) return std::get<WireFrame>(step);
  Bytes code;
  if (send->code) AppendBigEndian(code, *send->code, 2);
  WireFrame frame{.opcode = send->opcode, .fin = send->fin, .data = Data(code)};
  frame.data.Add(send->data);
  return frame;
}

Step StepOf(const WireFrame& frame, Flow flow) {
  if (flow.sender) return AsSend(frame, *flow.sender);
  return frame;
}

std::optional<size_t> MutationContext::AnyFrameOrCall() const {
  return AnyStep([](const Step& step) { return Flow::Of(step).has_value(); });
}

Flow MutationContext::AnyFlow() const {
  if (Plays(target(), Pass{})) {
    return {random.Pick({Role::kServer, Role::kClient})};
  }
  if (Plays(target(), Send{}) && random.OneIn(3)) {
    return {scenario.settings.role};
  }
  return {};
}

size_t MutationContext::AnyGap() const {
  const auto last = random.OneIn(6) ? steps().end()
                                    : std::find_if(steps().begin(),
                                                   steps().end(), LooksFinal);
  const auto gaps = static_cast<size_t>(last - steps().begin());
  return random.OneIn(4) ? gaps : random.Below(gaps + 1);
}

void MutationContext::Insert(size_t gap, Step step) const {
  steps().insert(steps().begin() + static_cast<ptrdiff_t>(gap),
                 std::move(step));
}

std::optional<Opcode> MutationContext::OpenMessage(size_t gap,
                                                   Flow flow) const {
  std::optional<Opcode> type;
  for (size_t i = 0; i < gap; ++i) {
    if (Flow::Of(steps()[i]) != flow) continue;
    const auto [opcode, fin] = OpcodeAndFin(steps()[i]);
    if (StartsMessage(opcode)) type = opcode;
    if (fin && !IsControl(opcode)) type.reset();
  }
  return type;
}

uint64_t MutationContext::WireSize(const Step& step) const {
  return wsfuzz::WireSize(step, scenario.settings.role);
}

uint64_t MutationContext::Unread(size_t gap) const {
  uint64_t unread = 0;
  for (size_t i = 0; i < gap; ++i) {
    unread += WireSize(steps()[i]);
    if (const auto* read = std::get_if<Read>(&steps()[i])) {
      const uint64_t size = std::min(read->size.value_or(unread), unread);
      unread -= std::min(size * std::min(read->count, unread), unread);
    }
  }
  return unread;
}

}  // namespace wsfuzz
