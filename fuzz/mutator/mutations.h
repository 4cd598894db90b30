// The structural mutations. Each returns false, having changed nothing, if the
// scenario offers it no place. None is aimed at a particular bug.

#ifndef WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_
#define WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_

#include "fuzz/mutator/mutation_context.h"

namespace wsfuzz {

// Picks among those below by weight, until one applies.
void ApplyAnyMutation(MutationContext& context);

// traffic.cc: these keep a valid scenario valid.
bool AddTraffic(MutationContext& context);
bool AddEnding(MutationContext& context);
bool Fragment(MutationContext& context);
bool FragmentInsideCharacter(MutationContext& context);
bool MergeFragments(MutationContext& context);
bool PutControlBetweenFragments(MutationContext& context);
bool RepeatFrame(MutationContext& context);
bool Remask(MutationContext& context);
bool Heal(MutationContext& context);

// breaches.cc: these break one rule, or come as near as they can.
bool BreakHeader(MutationContext& context);
bool BreakSequence(MutationContext& context);
bool DeclareLength(MutationContext& context);
bool ChangeCloseCode(MutationContext& context);

// payloads.cc
bool Resize(MutationContext& context);
bool PlantCharacter(MutationContext& context);
bool PlantTextFlaw(MutationContext& context);
bool PlantFlawInBlock(MutationContext& context);
bool ResizeExactly(MutationContext& context);
bool StraddleControlLimit(MutationContext& context);
bool InterruptCharacter(MutationContext& context);
bool MutatePayloadBytes(MutationContext& context);

// ordering.cc
bool Cut(MutationContext& context);
bool CallBetweenReads(MutationContext& context);
bool ReadInChunks(MutationContext& context);
bool PassBytes(MutationContext& context);
bool DropSteps(MutationContext& context);
bool MoveOrCopyStep(MutationContext& context);
bool LiftRawBytes(MutationContext& context);

// surroundings.cc: adds or changes another connection, back-pressure or a call
// from a callback. It is not among those that ApplyAnyMutation() picks.
bool Surround(MutationContext& context);
// Leaves the steps of one connection, in plain surroundings.
bool StripSurroundings(MutationContext& context);

// handshake.cc: changes the opening handshake, which it adds if there is none.
// ApplyAnyMutation() does not pick it either.
bool MutateHandshake(MutationContext& context);

// compression.cc: the same for compressed messages and their negotiation.
bool MutateCompression(MutationContext& context);

// settings.cc
bool ChooseLimit(MutationContext& context);
bool ChooseRoom(MutationContext& context);
bool ChooseKernels(MutationContext& context);
bool ChooseKeysOrRole(MutationContext& context);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_
