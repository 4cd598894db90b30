// for any implementation. docs/verdicts.md gives the bounds.

#ifndef WSFUZZ_FUZZ_MONITORS_RESOURCES_H_
#define WSFUZZ_FUZZ_MONITORS_RESOURCES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "fuzz/monitors/repetition.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/trace/cost.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz {

inline constexpr Id kCostProperties[] = {Id::kR01, Id::kR02, Id::kR03};

constexpr bool IsOfResources(Id id) { return id >= Id::kR01 && id <= Id::kR04; }

// The cost of a script with so many repeats of one of its parts.
struct CostSample {
  size_t repeats = 0;
  uint64_t bytes = 0;      // Of those repeats.
  uint64_t allowance = 0;  // See MemoryAllowance().
  Cost cost;
};

// Each sample has this many times the repeats of the one before.
inline constexpr size_t kSampleRatio = 4;

// The lowest limit that changes nothing of what `script` means.
uint64_t TightestLimit(const Profile& profile, const Script& script);
// The bytes that an implementation has cause to hold: a message within the
// limit, the largest read, and output that may have to wait.
uint64_t MemoryAllowance(const Profile& profile, const Script& script);

enum class Growth : uint8_t {
  kUnseen,  // These samples cannot tell.
  kLawful,
  kSuspect,  // It grows too fast, but may yet level off.
  kExcessive,
};

// `id` is one of kCostProperties. One jump is lawful, as to a path for large
// inputs, so excessive growth must show in both steps.
Growth JudgeGrowth(Id id, std::span<const CostSample, 3> samples);

// What excessive growth is reported as.
std::string_view GrowthClause(const Repetition& repetition);
Violation GrowthViolation(Id id, const Script& script,
                          const Repetition& repetition, Delivery delivery,
                          std::span<const CostSample, 3> samples);

//
void JudgeSentData(const Profile& profile, const Side& side, Verdict& verdict);

// One that is more than strict, and so may be the cause of any of these.
bool HasGraveViolation(const Verdict& verdict);
// Adds it at the level that `profile` calls for, unless there is a grave one.
void AddResourceViolation(const Profile& profile, Violation violation,
                          Verdict& verdict);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_RESOURCES_H_
