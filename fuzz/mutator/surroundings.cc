// Mutations of the settings, to values that the steps make meaningful.

#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"

namespace wsfuzz {
namespace {

bool HasConnection(const Workpiece& piece) {
  return piece.target() <= Target::kPair;
}

// The declared size of the message at step `index`, up to and with that step.
uint64_t MessageSizeAt(const Workpiece& piece, size_t index) {
  const std::optional<Flow> flow = Flow::Of(piece.steps()[index]);
  uint64_t size = 0;
  for (size_t i = index + 1; i-- > 0;) {
    if (Flow::Of(piece.steps()[i]) != flow) continue;
    const WireFrame frame = FrameOf(piece.steps()[i]);
    if (IsControl(frame.opcode)) continue;
    size += frame.length.value_or(frame.data.size());
    if (StartsMessage(frame.opcode)) break;
  }
  return size;
}

}  // namespace

bool ChooseLimit(Workpiece& piece) {
  if (!HasConnection(piece)) return false;
  Random& random = piece.random;
  const std::optional<size_t> index = piece.AnyFrameOrCall();
  piece.scenario.settings.limit =
      index && !random.OneIn(4)
          ? Near(MessageSizeAt(piece, *index), random)
          : random.Pick<uint64_t>({kDefaultLimit, random.Below(8),
                                   AnyLength(random.Below(4), random)});
  return true;
}

bool ChooseRoom(Workpiece& piece) {
  if (!HasConnection(piece) && piece.target() != Target::kEncoder) return false;
  Random& random = piece.random;
  const std::optional<size_t> index = piece.AnyFrameOrCall();
  // Around what some frame or its echo takes, under any size of header.
  const uint64_t payload =
      index && random.OneIn(2) ? DataOf(piece.steps()[*index])->size() : 0;
  piece.scenario.settings.room = payload + random.Below(kLongestHeader + 2);
  if (random.OneIn(8)) piece.scenario.settings.room.reset();
  return true;
}

bool ChooseKernels(Workpiece& piece) {
  Settings& settings = piece.scenario.settings;
  Random& random = piece.random;
  settings.kernels =
      static_cast<KernelPath>(random.Below(kKernelPathNames.size()));
  if (random.OneIn(2)) {
    settings.alignment = static_cast<uint8_t>(random.Below(kAlignments));
  }
  return true;
}

bool ChooseKeysOrRole(Workpiece& piece) {
  Settings& settings = piece.scenario.settings;
  Random& random = piece.random;
  if (piece.target() == Target::kDecoder ||
      piece.target() == Target::kEncoder) {
    settings.role = Peer(settings.role);
    return true;
  }
  if (piece.target() == Target::kServer) return false;
  settings.keys.resize(random.Between(1, 3));
  for (Key& key : settings.keys) key = AnyKey(random);
  return true;
}

}  // namespace wsfuzz
