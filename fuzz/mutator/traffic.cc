// Mutations that add, split, join and mend valid traffic.

#include <algorithm>
#include <utility>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {
namespace {

bool IsDataFrameOrCall(const Step& step) {
  if (const auto* send = std::get_if<Send>(&step)) {
    return !IsControl(send->opcode);
  }
  const auto* frame = std::get_if<WireFrame>(&step);
  return frame && !IsControl(frame->opcode);
}

// Returns the gap after the step, and after any read that goes with it.
size_t InsertFrame(MutationContext& context, size_t gap, WireFrame frame,
                   Flow flow) {
  const bool is_masked = context.scenario.settings.role == Role::kServer;
  if (is_masked && context.random.OneIn(3)) frame.key = AnyKey(context.random);
  context.Insert(gap++, StepOf(frame, flow));
  if (!flow.sender && context.random.OneIn(2)) context.Insert(gap++, Read{});
  return gap;
}

// Splits the step at `index` in two, and returns the gap between them.
size_t SplitFrame(MutationContext& context, size_t index) {
  const Flow flow = *Flow::Of(context.steps()[index]);
  WireFrame first = FrameOf(context.steps()[index]);
  const uint64_t size = first.data.size();
  // An empty fragment skips all that is done for each byte.
  const uint64_t place = context.random.OneIn(5)
                             ? context.random.Pick({uint64_t{0}, size, size})
                             : AnyPlace(size, context.random);
  const WireFrame second{.opcode = Opcode::kContinuation,
                         .fin = std::exchange(first.fin, false),
                         .data = first.data.Slice(place)};
  first.data = first.data.Slice(0, place);
  context.steps()[index] = StepOf(first, flow);
  InsertFrame(context, index + 1, second, flow);
  return index + 1;
}

void HealFrame(WireFrame& frame, bool inside_message, Role role) {
  frame.rsv = 0;
  frame.unmasked = false;
  frame.form = LengthForm::k7Bit;
  frame.length.reset();
  if (role == Role::kClient) frame.key.reset();
  if (IsControl(frame.opcode)) {
    if (frame.opcode != Opcode::kPong) frame.opcode = Opcode::kPing;
    frame.fin = true;
    frame.data = frame.data.Slice(0, kLongestControlPayload);
  } else if (inside_message) {
    frame.opcode = Opcode::kContinuation;
  } else if (frame.opcode != Opcode::kText) {
    frame.opcode = Opcode::kBinary;
  }
}

}  // namespace

bool AddTraffic(MutationContext& context) {
  Random& random = context.random;
  size_t gap = context.AnyGap();
  const auto add_bytes = [&](auto make) {
    context.Insert(gap, WireBytes{make(AnySize(random), random)});
    return true;
  };
  switch (context.row().generator) {
    case Generator::kText:
      return add_bytes(AnyText);
    case Generator::kBinary:
      return add_bytes(AnyBinary);
    case Generator::kFrames:
      break;
  }
  const Flow flow = context.AnyFlow();
  if (random.OneIn(4)) {
    InsertFrame(context, gap, GeneratePingOrPong(random), flow);
    return true;
  }
  std::vector<WireFrame> frames = GenerateMessage(random);
  if (context.OpenMessage(gap, flow)) {
    frames = {{.opcode = Opcode::kContinuation,
               .fin = random.OneIn(2),
               .data = AnyText(AnySize(random), random)}};
  } else if (frames.size() > 1 && random.OneIn(6)) {
    frames.pop_back();
  }
  for (const WireFrame& frame : frames) {
    gap = InsertFrame(context, gap, frame, flow);
  }
  return true;
}

bool AddEnding(MutationContext& context) {
  if (context.row().generator != Generator::kFrames) return false;
  const size_t gap = context.AnyGap();
  if (context.random.OneIn(5) && Plays(context.target(), EndOfTransport{})) {
    context.Insert(gap, EndOfTransport{});
    if (!context.random.OneIn(4)) context.Insert(gap, Read{});
  } else {
    InsertFrame(context, gap, GenerateClose(context.random), context.AnyFlow());
  }
  return true;
}

bool Fragment(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep(IsDataFrameOrCall);
  if (index) SplitFrame(context, *index);
  return index.has_value();
}

// A validator must remember an open character from one fragment to the next,
// across whatever lies between them, and even if the rest never comes.
bool FragmentInsideCharacter(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep([](const Step& step) {
    return IsDataFrameOrCall(step) && FrameOf(step).opcode == Opcode::kText;
  });
  if (!index) return false;
  Random& random = context.random;
  const Flow flow = *Flow::Of(context.steps()[*index]);
  WireFrame first = FrameOf(context.steps()[*index]);
  const uint64_t edge = random.Between(3, 6);
  const Data text = AnyTextAcross(edge, random);
  WireFrame last{.opcode = Opcode::kContinuation,
                 .fin = std::exchange(first.fin, false)};
  if (!random.OneIn(3)) last.data = text.Slice(edge);
  first.data.Add(text.Slice(0, edge));
  context.steps()[*index] = StepOf(first, flow);
  size_t gap = *index + 1;
  if (random.OneIn(2)) {
    const WireFrame empty{.opcode = Opcode::kContinuation, .fin = false};
    gap =
        InsertFrame(context, gap,
                    random.OneIn(3) ? empty : GeneratePingOrPong(random), flow);
  }
  InsertFrame(context, gap, last, flow);
  return true;
}

bool MergeFragments(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep(IsDataFrameOrCall);
  if (!index) return false;
  std::vector<Step>& steps = context.steps();
  const Flow flow = *Flow::Of(steps[*index]);
  const auto next =
      std::find_if(steps.begin() + static_cast<ptrdiff_t>(*index) + 1,
                   steps.end(), [&](const Step& step) {
                     return IsDataFrameOrCall(step) && Flow::Of(step) == flow;
                   });
  if (next == steps.end()) return false;
  WireFrame merged = FrameOf(steps[*index]);
  merged.fin = FrameOf(*next).fin;
  merged.data.Add(*DataOf(*next));
  steps.erase(next);
  steps[*index] = StepOf(merged, flow);
  return true;
}

bool PutControlBetweenFragments(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep(IsDataFrameOrCall);
  if (!index) return false;
  const Step& step = context.steps()[*index];
  const Flow flow = *Flow::Of(step);
  const size_t gap =
      FrameOf(step).fin ? SplitFrame(context, *index) : *index + 1;
  const auto make =
      context.random.OneIn(6) ? GenerateClose : GeneratePingOrPong;
  InsertFrame(context, gap, make(context.random), flow);
  return true;
}

// Counters and fixed-size queues give way only after many of one thing.
bool RepeatFrame(MutationContext& context) {
  const std::optional<size_t> index = context.AnyFrameOrCall();
  if (!index) return false;
  Random& random = context.random;
  const Flow flow = *Flow::Of(context.steps()[*index]);
  WireFrame frame = FrameOf(context.steps()[*index]);
  frame.data = frame.data.Slice(0, random.Pick({0U, 1U, 4U, 130U}));
  if (!frame.fin && StartsMessage(frame.opcode)) {
    frame.opcode = Opcode::kContinuation;
  }
  const size_t scale = random.Below(random.OneIn(24) ? 12 : 8);
  const size_t count = (size_t{2} << scale) + random.Below(3) - 1;
  if (flow.sender || count < 8 || !Plays(context.target(), WireBytes{})) {
    constexpr size_t kMostSteps = 300;
    context.steps().insert(
        context.steps().begin() + static_cast<ptrdiff_t>(*index) + 1,
        std::min(count, kMostSteps), StepOf(frame, flow));
  } else {
    const Bytes wire = Expand({context.scenario.settings, {frame}}).wire;
    context.Insert(*index + 1, WireBytes{Data(wire, count)});
  }
  return true;
}

bool Remask(MutationContext& context) {
  const std::optional<size_t> index = context.AnyStep(
      [](const Step& step) { return std::holds_alternative<WireFrame>(step); });
  if (!index || context.scenario.settings.role != Role::kServer) return false;
  auto& frame = std::get<WireFrame>(context.steps()[*index]);
  frame.key = AnyKey(context.random);
  frame.unmasked = false;
  return true;
}

// Most of a corpus ends in a failure or a Close. Repairing that lets later
// steps run.
bool Heal(MutationContext& context) {
  const Scenario before = context.scenario;
  const Role role = context.scenario.settings.role;
  std::erase(context.steps(), Step(EndOfTransport{}));
  bool inside_message = false;
  for (Step& step : context.steps()) {
    auto* frame = std::get_if<WireFrame>(&step);
    if (!frame) continue;
    HealFrame(*frame, inside_message, role);
    if (!IsControl(frame->opcode)) inside_message = !frame->fin;
  }
  if (context.random.OneIn(2)) context.scenario.settings.limit = kDefaultLimit;
  return context.scenario != before;
}

}  // namespace wsfuzz
