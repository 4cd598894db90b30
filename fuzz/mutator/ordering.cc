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
std::optional<size_t> CutInsideAny(Workpiece& piece) {
  if (!Plays(piece.target(), Read{})) return std::nullopt;
  const std::optional<size_t> index =
      piece.AnyStep([&](const Step& step) { return piece.WireSize(step) > 0; });
  if (!index) return std::nullopt;
  Random& random = piece.random;
  const Step& step = piece.steps()[*index];
  const uint64_t payload_size = DataOf(step)->size();
  const auto header_size =
      static_cast<size_t>(piece.WireSize(step) - payload_size);
  const uint64_t place = header_size > 0 && random.OneIn(2)
                             ? random.Between(1, header_size)
                             : header_size + AnyPlace(payload_size, random);
  piece.Insert(*index + 1, Read{piece.Unread(*index) + place});
  return *index + 2;
}

}  // namespace

bool Cut(Workpiece& piece) {
  const std::optional<size_t> gap = CutInsideAny(piece);
  // A second cut close by leaves a piece too short to finish anything.
  if (gap && piece.random.OneIn(3)) {
    piece.Insert(*gap, Read{piece.random.Below(4)});
  }
  return gap.has_value();
}

bool CallBetweenReads(Workpiece& piece) {
  if (!Plays(piece.target(), EndOfTransport{})) return false;
  const std::optional<size_t> gap = CutInsideAny(piece);
  if (!gap) return false;
  Random& random = piece.random;
  if (random.OneIn(8)) {
    piece.Insert(*gap, EndOfTransport{});
    return true;
  }
  const WireFrame frame = random.OneIn(3)   ? GenerateClose(random)
                          : random.OneIn(2) ? GeneratePingOrPong(random)
                                            : GenerateMessage(random)[0];
  piece.Insert(*gap, AsSend(frame, piece.scenario.settings.role));
  return true;
}

bool ReadInChunks(Workpiece& piece) {
  if (!Plays(piece.target(), Read{})) return false;
  Random& random = piece.random;
  const size_t size = random.OneIn(2) ? random.Between(1, 3) : AnySize(random);
  piece.Insert(piece.AnyGap(), Read{size, random.Between(2, kMostChunks)});
  return true;
}

bool PassBytes(Workpiece& piece) {
  if (piece.target() != Target::kPair) return false;
  Random& random = piece.random;
  Pass pass{random.Pick({Role::kServer, Role::kClient})};
  if (!random.OneIn(3)) pass.read.size = AnySize(random);
  if (random.OneIn(6)) pass.read = {1, random.Between(2, kMostChunks)};
  piece.Insert(piece.AnyGap(), pass);
  return true;
}

bool DropSteps(Workpiece& piece) {
  std::vector<Step>& steps = piece.steps();
  if (steps.empty()) return false;
  const size_t first = piece.random.Below(steps.size());
  const size_t count =
      piece.random.OneIn(3) ? piece.random.Between(1, steps.size() - first) : 1;
  const auto begin = steps.begin() + static_cast<ptrdiff_t>(first);
  steps.erase(begin, begin + static_cast<ptrdiff_t>(count));
  return true;
}

bool MoveOrCopyStep(Workpiece& piece) {
  std::vector<Step>& steps = piece.steps();
  if (steps.empty()) return false;
  Random& random = piece.random;
  const size_t index = random.Below(steps.size());
  Step step = steps[index];
  if (random.OneIn(2)) {
    steps.erase(steps.begin() + static_cast<ptrdiff_t>(index));
  } else if (Flow::Of(step) && random.OneIn(2)) {
    // What was worth receiving is worth sending, and the other way round.
    step = StepOf(FrameOf(step), piece.AnyFlow());
  }
  piece.Insert(random.Below(steps.size() + 1), step);
  return true;
}

// Byte-level mutation leaves raw bytes, which the other mutations cannot enter.
bool LiftRawBytes(Workpiece& piece) {
  constexpr uint64_t kLongest = 512;
  const auto is_raw = [](const Step& step) {
    return std::holds_alternative<WireBytes>(step);
  };
  if (!Plays(piece.target(), WireFrame{}) || !piece.AnyStep(is_raw) ||
      ExpandedSize(piece.scenario) > kLongest) {
    return false;
  }
  piece.scenario = Lift(piece.scenario);
  return true;
}

}  // namespace wsfuzz
