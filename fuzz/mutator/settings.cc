// Mutations of the settings, to values that the steps make meaningful.

#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"

namespace wsfuzz {
namespace {

// The declared size of the message at step `index`, up to and with that step.
uint64_t MessageSizeAt(const MutationContext& context, size_t index) {
  const std::optional<Flow> flow = Flow::Of(context.steps()[index]);
  uint64_t size = 0;
  for (size_t i = index + 1; i-- > 0;) {
    if (Flow::Of(context.steps()[i]) != flow) continue;
    const WireFrame frame = FrameOf(context.steps()[i]);
    if (IsControl(frame.opcode)) continue;
    size += frame.length.value_or(frame.data.size());
    if (StartsMessage(frame.opcode)) break;
  }
  return size;
}

}  // namespace

bool ChooseLimit(MutationContext& context) {
  if (!context.row().settings.Has(Setting::kLimit)) return false;
  Random& random = context.random;
  const std::optional<size_t> index = context.AnyFrameOrCall();
  context.scenario.settings.limit =
      index && !random.OneIn(4)
          ? Near(MessageSizeAt(context, *index), random)
          : random.Pick<uint64_t>({kDefaultLimit, random.Below(8),
                                   AnyLength(random.Below(4), random)});
  return true;
}

bool ChooseRoom(MutationContext& context) {
  if (!context.row().settings.Has(Setting::kRoom)) return false;
  Random& random = context.random;
  const std::optional<size_t> index = context.AnyFrameOrCall();
  // Around what some frame or its echo takes, under any size of header.
  const uint64_t payload =
      index && random.OneIn(2) ? DataOf(context.steps()[*index])->size() : 0;
  context.scenario.settings.room = payload + random.Below(kLongestHeader + 2);
  if (random.OneIn(8)) context.scenario.settings.room.reset();
  return true;
}

bool ChooseKernels(MutationContext& context) {
  Settings& settings = context.scenario.settings;
  Random& random = context.random;
  settings.kernels =
      static_cast<KernelPath>(random.Below(kKernelPathNames.size()));
  if (random.OneIn(2)) {
    settings.alignment = static_cast<uint8_t>(random.Below(kAlignments));
  }
  return true;
}

bool ChooseKeysOrRole(MutationContext& context) {
  Settings& settings = context.scenario.settings;
  Random& random = context.random;
  if (context.row().settings.Has(Setting::kRole)) {
    settings.role = Peer(settings.role);
    return true;
  }
  if (!context.row().settings.Has(Setting::kKeys)) return false;
  settings.keys.resize(random.Between(1, 3));
  for (Key& key : settings.keys) key = AnyKey(random);
  return true;
}

}  // namespace wsfuzz
