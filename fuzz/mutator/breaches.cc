// Mutations that break one rule in one frame or call, and leave the rest sound.

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"

namespace wsfuzz {
namespace {

WireFrame* AnyWireFrame(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep(
      [](const Step& step) { return std::holds_alternative<WireFrame>(step); });
  return index ? &std::get<WireFrame>(context.steps()[*index]) : nullptr;
}

bool IsClose(const Step& step) {
  if (const auto* send = std::get_if<Send>(&step)) {
    return send->opcode == Opcode::kClose;
  }
  const auto* frame = std::get_if<WireFrame>(&step);
  return frame && frame->opcode == Opcode::kClose;
}

}  // namespace

bool BreakHeader(MutationContext& context) {
  WireFrame* frame = AnyWireFrame(context);
  if (!frame) return false;
  Random& random = context.random;
  switch (random.Below(4)) {
    case 0:
      frame->rsv = random.Pick<uint8_t>({1, 2, 4, random.Byte()}) & 7;
      break;
    case 1:
      frame->opcode =
          static_cast<Opcode>(random.Between(3, 7) + random.Pick({0U, 8U}));
      break;
    case 2:
      frame->unmasked =
          frame->HeaderFor(context.scenario.settings.role).key.has_value();
      frame->key = frame->unmasked ? std::optional<Key>() : AnyKey(random);
      break;
    default:
      frame->form = random.Pick({LengthForm::k16Bit, LengthForm::k64Bit});
      // The last length that a shorter form holds is the one to get wrong.
      if (random.OneIn(3)) frame->length = random.Pick({125U, 0xffffU});
  }
  return true;
}

bool BreakSequence(MutationContext& context) {
  const std::optional<size_t> index = context.AnyFrameOrCall();
  if (!index) return false;
  Step& step = context.steps()[*index];
  WireFrame frame = FrameOf(step);
  if (context.random.OneIn(2)) {
    frame.fin = !frame.fin;
  } else {
    frame.opcode = context.random.Pick(kDefinedOpcodes);
  }
  step = StepOf(frame, *Flow::Of(step));
  return true;
}

bool DeclareLength(MutationContext& context) {
  WireFrame* frame = AnyWireFrame(context);
  if (!frame) return false;
  Random& random = context.random;
  uint64_t& limit = context.scenario.settings.limit;
  frame->length = random.OneIn(5) ? Near(limit, random)
                                  : AnyLength(frame->data.size(), random);
  // Under the usual limit, no huge length gets past the header.
  if (random.OneIn(3)) {
    limit = Near(random.Pick({*frame->length, UINT64_MAX - 1}), random);
  }
  return true;
}

bool ChangeCloseCode(MutationContext& context) {
  if (context.row().generator != Generator::kFrames) return false;
  Random& random = context.random;
  std::optional<size_t> index = context.AnyStep(IsClose);
  if (!index) {
    index = context.AnyGap();
    context.Insert(*index, StepOf(GenerateClose(random), context.AnyFlow()));
  }
  Step& step = context.steps()[*index];
  WireFrame frame = FrameOf(step);
  Bytes code;
  AppendBigEndian(code, AnyCloseCode(random), 2);
  Data body(code);
  body.Add(frame.data.Slice(2));
  frame.data = random.OneIn(10) ? body.Slice(0, 1) : body;
  step = StepOf(frame, *Flow::Of(step));
  return true;
}

}  // namespace wsfuzz
