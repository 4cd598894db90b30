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
size_t InsertFrame(Workpiece& piece, size_t gap, WireFrame frame, Flow flow) {
  const bool is_masked = piece.scenario.settings.role == Role::kServer;
  if (is_masked && piece.random.OneIn(3)) frame.key = AnyKey(piece.random);
  piece.Insert(gap++, StepOf(frame, flow));
  if (!flow.sender && piece.random.OneIn(2)) piece.Insert(gap++, Read{});
  return gap;
}

// Splits the step at `index` in two, and returns the gap between them.
size_t SplitFrame(Workpiece& piece, size_t index) {
  const Flow flow = *Flow::Of(piece.steps()[index]);
  WireFrame first = FrameOf(piece.steps()[index]);
  const uint64_t size = first.data.size();
  // An empty fragment skips all that is done for each byte.
  const uint64_t place = piece.random.OneIn(5)
                             ? piece.random.Pick({uint64_t{0}, size, size})
                             : AnyPlace(size, piece.random);
  const WireFrame second{.opcode = Opcode::kContinuation,
                         .fin = std::exchange(first.fin, false),
                         .data = first.data.Slice(place)};
  first.data = first.data.Slice(0, place);
  piece.steps()[index] = StepOf(first, flow);
  InsertFrame(piece, index + 1, second, flow);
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

bool AddTraffic(Workpiece& piece) {
  Random& random = piece.random;
  size_t gap = piece.AnyGap();
  if (piece.target() >= Target::kUtf8) {
    const auto make = piece.target() == Target::kUtf8 ? AnyText : AnyBinary;
    piece.Insert(gap, WireBytes{make(AnySize(random), random)});
    return true;
  }
  const Flow flow = piece.AnyFlow();
  if (random.OneIn(4)) {
    InsertFrame(piece, gap, GeneratePingOrPong(random), flow);
    return true;
  }
  std::vector<WireFrame> frames = GenerateMessage(random);
  if (piece.OpenMessage(gap, flow)) {
    frames = {{.opcode = Opcode::kContinuation,
               .fin = random.OneIn(2),
               .data = AnyText(AnySize(random), random)}};
  } else if (frames.size() > 1 && random.OneIn(6)) {
    frames.pop_back();
  }
  for (const WireFrame& frame : frames) {
    gap = InsertFrame(piece, gap, frame, flow);
  }
  return true;
}

bool AddEnding(Workpiece& piece) {
  if (piece.target() >= Target::kUtf8) return false;
  const size_t gap = piece.AnyGap();
  if (piece.random.OneIn(5) && Plays(piece.target(), EndOfTransport{})) {
    piece.Insert(gap, EndOfTransport{});
    if (!piece.random.OneIn(4)) piece.Insert(gap, Read{});
  } else {
    InsertFrame(piece, gap, GenerateClose(piece.random), piece.AnyFlow());
  }
  return true;
}

bool Fragment(Workpiece& piece) {
  const std::optional<size_t> index = piece.AnyStep(IsDataFrameOrCall);
  if (index) SplitFrame(piece, *index);
  return index.has_value();
}

bool MergeFragments(Workpiece& piece) {
  const std::optional<size_t> index = piece.AnyStep(IsDataFrameOrCall);
  if (!index) return false;
  std::vector<Step>& steps = piece.steps();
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

bool PutControlBetweenFragments(Workpiece& piece) {
  const std::optional<size_t> index = piece.AnyStep(IsDataFrameOrCall);
  if (!index) return false;
  const Step& step = piece.steps()[*index];
  const Flow flow = *Flow::Of(step);
  const size_t gap = FrameOf(step).fin ? SplitFrame(piece, *index) : *index + 1;
  const auto make = piece.random.OneIn(6) ? GenerateClose : GeneratePingOrPong;
  InsertFrame(piece, gap, make(piece.random), flow);
  return true;
}

// Counters and fixed-size queues give way only after many of one thing.
bool RepeatFrame(Workpiece& piece) {
  const std::optional<size_t> index = piece.AnyFrameOrCall();
  if (!index) return false;
  Random& random = piece.random;
  const Flow flow = *Flow::Of(piece.steps()[*index]);
  WireFrame frame = FrameOf(piece.steps()[*index]);
  frame.data = frame.data.Slice(0, random.Pick({0U, 1U, 4U, 130U}));
  if (!frame.fin && StartsMessage(frame.opcode)) {
    frame.opcode = Opcode::kContinuation;
  }
  const size_t scale = random.Below(random.OneIn(24) ? 12 : 8);
  const size_t count = (size_t{2} << scale) + random.Below(3) - 1;
  if (flow.sender || count < 8 || !Plays(piece.target(), WireBytes{})) {
    constexpr size_t kMostSteps = 300;
    piece.steps().insert(
        piece.steps().begin() + static_cast<ptrdiff_t>(*index) + 1,
        std::min(count, kMostSteps), StepOf(frame, flow));
  } else {
    const Bytes wire = Expand({piece.scenario.settings, {frame}}).wire;
    piece.Insert(*index + 1, WireBytes{Data(wire, count)});
  }
  return true;
}

bool Remask(Workpiece& piece) {
  const std::optional<size_t> index = piece.AnyStep(
      [](const Step& step) { return std::holds_alternative<WireFrame>(step); });
  if (!index || piece.scenario.settings.role != Role::kServer) return false;
  auto& frame = std::get<WireFrame>(piece.steps()[*index]);
  frame.key = AnyKey(piece.random);
  frame.unmasked = false;
  return true;
}

// Most of a corpus ends in a failure or a Close. Mending it opens the way on.
bool Heal(Workpiece& piece) {
  const Scenario before = piece.scenario;
  const Role role = piece.scenario.settings.role;
  std::erase(piece.steps(), Step(EndOfTransport{}));
  bool inside_message = false;
  for (Step& step : piece.steps()) {
    auto* frame = std::get_if<WireFrame>(&step);
    if (!frame) continue;
    HealFrame(*frame, inside_message, role);
    if (!IsControl(frame->opcode)) inside_message = !frame->fin;
  }
  if (piece.random.OneIn(2)) piece.scenario.settings.limit = kDefaultLimit;
  return piece.scenario != before;
}

}  // namespace wsfuzz
