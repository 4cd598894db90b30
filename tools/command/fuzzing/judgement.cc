#include "tools/command/fuzzing/judgement.h"

namespace wsfuzz {

std::string_view Name(PropertyVerdict verdict) {
  constexpr std::string_view kNames[] = {"held", "broken", "flaky",
                                         "not exercised"};
  return kNames[static_cast<size_t>(verdict)];
}

PropertyVerdict JudgeProperty(std::string_view id, uint64_t times_exercised,
                              std::span<const FindingRecord> findings) {
  PropertyVerdict verdict = times_exercised > 0
                                ? PropertyVerdict::kHeld
                                : PropertyVerdict::kNotExercised;
  for (const FindingRecord& finding : findings) {
    if (finding.symptom.id != id || finding.status == FindingStatus::kFixed) {
      continue;
    }
    if (finding.status != FindingStatus::kFlaky) {
      return PropertyVerdict::kBroken;
    }
    verdict = PropertyVerdict::kFlaky;
  }
  return verdict;
}

bool FailsRun(const FindingRecord& finding, FailOn fail_on) {
  return finding.has_shown &&
         (fail_on == FailOn::kAny || !finding.was_reported);
}

}  // namespace wsfuzz
