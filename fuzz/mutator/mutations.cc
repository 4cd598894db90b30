#include "fuzz/mutator/mutations.h"

namespace wsfuzz {
namespace {

struct WeightedMutation {
  size_t weight;
  bool (*apply)(MutationContext&);
};

constexpr WeightedMutation kMutations[] = {
    {10, AddTraffic},
    {6, AddEnding},
    {5, Fragment},
    {3, FragmentInsideCharacter},
    {1, MergeFragments},
    {4, PutControlBetweenFragments},
    {2, RepeatFrame},
    {3, Remask},
    {4, Heal},
    {4, BreakHeader},
    {3, BreakSequence},
    {4, DeclareLength},
    {4, ChangeCloseCode},
    {7, Resize},
    {4, PlantCharacter},
    {7, PlantTextFlaw},
    {4, PlantFlawInBlock},
    {3, InterruptCharacter},
    {2, ResizeExactly},
    {1, StraddleControlLimit},
    {3, MutatePayloadBytes},
    {8, Cut},
    {5, CallBetweenReads},
    {2, ReadInChunks},
    {12, PassBytes},
    {7, DropSteps},
    {4, MoveOrCopyStep},
    {3, LiftRawBytes},
    {4, ChooseLimit},
    {3, ChooseRoom},
    {4, ChooseKernels},
    {2, ChooseKeysOrRole},
};

constexpr size_t kTotalWeight = [] {
  size_t total = 0;
  for (const WeightedMutation& mutation : kMutations) total += mutation.weight;
  return total;
}();

}  // namespace

void ApplyAnyMutation(MutationContext& context) {
  // With no connection, lengths are much of what there is to get wrong.
  if (!context.row().has_connection() && context.random.OneIn(4) &&
      DeclareLength(context)) {
    return;
  }
  // This ends, as some mutations apply to every scenario.
  for (;;) {
    size_t roll = context.random.Below(kTotalWeight);
    const WeightedMutation* mutation = kMutations;
    for (; roll >= mutation->weight; ++mutation) roll -= mutation->weight;
    if (mutation->apply(context)) return;
  }
}

}  // namespace wsfuzz
