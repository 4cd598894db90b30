#include "tools/command/fuzzing/judgement.h"

#include <algorithm>

namespace wsfuzz {
namespace {

PropertyVerdict VerdictFrom(const FindingRecord& finding) {
  if (finding.symptom.is_waived) return PropertyVerdict::kWaived;
  if (finding.status == FindingStatus::kFlaky) return PropertyVerdict::kFlaky;
  return finding.symptom.ground == Ground::kStrict ? PropertyVerdict::kDeviates
                                                   : PropertyVerdict::kBroken;
}

}  // namespace

std::string_view Name(PropertyVerdict verdict) {
  constexpr std::string_view kNames[] = {
      "not exercised", "held",     "not checked", "waived",
      "flaky",         "deviates", "broken"};
  return kNames[static_cast<size_t>(verdict)];
}

Exposure ExposureOf(size_t property, const Tally& tally,
                    const Result& abilities) {
  return {tally.exercised[property], tally.waived[property],
          abilities.property_lacks[property].empty()};
}

PropertyVerdict JudgeProperty(std::string_view id, const Exposure& exposure,
                              std::span<const FindingRecord> findings) {
  PropertyVerdict verdict = PropertyVerdict::kNotExercised;
  if (exposure.exercised > 0) verdict = PropertyVerdict::kHeld;
  if (!exposure.is_checked) verdict = PropertyVerdict::kNotChecked;
  if (exposure.waived > 0) verdict = PropertyVerdict::kWaived;
  for (const FindingRecord& finding : findings) {
    if (finding.symptom.id == id && finding.status != FindingStatus::kFixed) {
      verdict = std::max(verdict, VerdictFrom(finding));
    }
  }
  return verdict;
}

bool FailsRun(const FindingRecord& finding, FailOn fail_on, bool strict) {
  return finding.has_shown && finding.symptom.Counts(strict) &&
         (fail_on == FailOn::kAny || !finding.was_reported);
}

}  // namespace wsfuzz
