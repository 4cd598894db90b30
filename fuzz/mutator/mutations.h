// The structural mutations. Each returns false, having changed nothing, if the
// scenario offers it no place. None is aimed at a particular bug.

#ifndef WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_
#define WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_

#include "fuzz/mutator/workpiece.h"

namespace wsfuzz {

// Picks among those below by weight, until one applies.
void ApplyAnyMutation(Workpiece& piece);

// traffic.cc: these keep a valid scenario valid.
bool AddTraffic(Workpiece& piece);
bool AddEnding(Workpiece& piece);
bool Fragment(Workpiece& piece);
bool MergeFragments(Workpiece& piece);
bool PutControlBetweenFragments(Workpiece& piece);
bool RepeatFrame(Workpiece& piece);
bool Remask(Workpiece& piece);
bool Heal(Workpiece& piece);

// breaches.cc: these break one rule, or come as near as they can.
bool BreakHeader(Workpiece& piece);
bool BreakSequence(Workpiece& piece);
bool DeclareLength(Workpiece& piece);
bool ChangeCloseCode(Workpiece& piece);

// payloads.cc
bool Resize(Workpiece& piece);
bool PlantCharacter(Workpiece& piece);
bool PlantTextFlaw(Workpiece& piece);
bool InterruptCharacter(Workpiece& piece);
bool MutatePayloadBytes(Workpiece& piece);

// ordering.cc
bool Cut(Workpiece& piece);
bool CallBetweenReads(Workpiece& piece);
bool ReadInChunks(Workpiece& piece);
bool PassBytes(Workpiece& piece);
bool DropSteps(Workpiece& piece);
bool MoveOrCopyStep(Workpiece& piece);
bool LiftRawBytes(Workpiece& piece);

// surroundings.cc
bool ChooseLimit(Workpiece& piece);
bool ChooseRoom(Workpiece& piece);
bool ChooseKernels(Workpiece& piece);
bool ChooseKeysOrRole(Workpiece& piece);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_MUTATIONS_H_
