// Mutations of where reads fall, and of the order of steps.

#include <algorithm>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {
namespace {

constexpr size_t kMostChunks = 200;

// Ends a read inside a random frame: in its header or key as often as in its
// payload. Returns the gap after that read.
std::optional<size_t> CutInsideAny(MutationContext& context) {
  if (!Plays(context.target(), Read{})) return std::nullopt;
  const std::optional<size_t> index = context.AnyStep(
      [&](const Step& step) { return context.WireSize(step) > 0; });
  if (!index) return std::nullopt;
  Random& random = context.random;
  const Step& step = context.steps()[*index];
  const uint64_t payload_size = DataOf(step)->size();
  const auto header_size =
      static_cast<size_t>(context.WireSize(step) - payload_size);
  const uint64_t place = header_size > 0 && random.OneIn(2)
                             ? random.Between(1, header_size)
                             : header_size + AnyPlace(payload_size, random);
  context.Insert(*index + 1, Read{context.Unread(*index) + place});
  return *index + 2;
}

}  // namespace

bool Cut(MutationContext& context) {
  const std::optional<size_t> gap = CutInsideAny(context);
  // A second cut close by leaves a piece too short to finish anything.
  if (gap && context.random.OneIn(3)) {
    context.Insert(*gap, Read{context.random.Below(4)});
  }
  return gap.has_value();
}

bool CallBetweenReads(MutationContext& context) {
  if (!Plays(context.target(), EndOfTransport{})) return false;
  const std::optional<size_t> gap = CutInsideAny(context);
  if (!gap) return false;
  Random& random = context.random;
  if (random.OneIn(8)) {
    context.Insert(*gap, EndOfTransport{});
    return true;
  }
  const WireFrame frame = random.OneIn(3)   ? GenerateClose(random)
                          : random.OneIn(2) ? GeneratePingOrPong(random)
                                            : GenerateMessage(random)[0];
  context.Insert(*gap, AsSend(frame, context.scenario.settings.role));
  return true;
}

bool ReadInChunks(MutationContext& context) {
  if (!Plays(context.target(), Read{})) return false;
  Random& random = context.random;
  const size_t size = random.OneIn(2) ? random.Between(1, 3) : AnySize(random);
  context.Insert(context.AnyGap(), Read{size, random.Between(2, kMostChunks)});
  return true;
}

bool PassBytes(MutationContext& context) {
  if (!Plays(context.target(), Pass{})) return false;
  Random& random = context.random;
  Pass pass{random.Pick({Role::kServer, Role::kClient})};
  if (!random.OneIn(3)) pass.read.size = AnySize(random);
  if (random.OneIn(6)) pass.read = {1, random.Between(2, kMostChunks)};
  context.Insert(context.AnyGap(), pass);
  return true;
}

bool DropSteps(MutationContext& context) {
  std::vector<Step>& steps = context.steps();
  if (steps.empty()) return false;
  const size_t first = context.random.Below(steps.size());
  const size_t count = context.random.OneIn(3)
                           ? context.random.Between(1, steps.size() - first)
                           : 1;
  const auto begin = steps.begin() + static_cast<ptrdiff_t>(first);
  steps.erase(begin, begin + static_cast<ptrdiff_t>(count));
  return true;
}

bool MoveOrCopyStep(MutationContext& context) {
  std::vector<Step>& steps = context.steps();
  if (steps.empty()) return false;
  Random& random = context.random;
  const size_t index = random.Below(steps.size());
  Step step = steps[index];
  if (random.OneIn(2)) {
    steps.erase(steps.begin() + static_cast<ptrdiff_t>(index));
  } else if (Flow::Of(step) && random.OneIn(2)) {
    // What was worth receiving is worth sending, and the other way round.
    step = StepOf(FrameOf(step), context.AnyFlow());
  }
  context.Insert(random.Below(steps.size() + 1), step);
  return true;
}

// Byte-level mutation leaves raw bytes, which the other mutations cannot enter.
bool LiftRawBytes(MutationContext& context) {
  constexpr uint64_t kLongest = 512;
  const auto is_raw = [](const Step& step) {
    return std::holds_alternative<WireBytes>(step);
  };
  if (!Plays(context.target(), WireFrame{}) || !context.AnyStep(is_raw) ||
      ExpandedSize(context.scenario) > kLongest) {
    return false;
  }
  context.scenario = Lift(context.scenario);
  return true;
}

}  // namespace wsfuzz
