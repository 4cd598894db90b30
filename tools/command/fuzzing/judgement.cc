#include "tools/command/fuzzing/judgement.h"

#include <algorithm>
#include <tuple>

#include "tools/command/support/console.h"

namespace wsfuzz {

void NoteObscured(const Verdict::Counts& obscured, Result& abilities) {
  for (size_t i = 0; i < kPropertyCount; ++i) {
    if (obscured[i] > 0 && abilities.property_lacks[i].empty()) {
      abilities.property_lacks[i] = "it fails with a finding under another ID";
    }
  }
}

PropertyVerdict VerdictFrom(const CrashSignature& crash) {
  if (crash.is_waived) return PropertyVerdict::kWaived;
  return crash.level == RequirementLevel::kStrict ? PropertyVerdict::kDeviates
                                                  : PropertyVerdict::kBroken;
}

std::string PropertyTable(
    const Verdict::Counts& exercised, const Result& abilities,
    const std::function<PropertyVerdict(size_t)>& verdict_on) {
  std::vector<Row> rows = {{"ID", "Property", "Exercised", "Verdict"}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const PropertyVerdict verdict = verdict_on(i);
    std::string words = Cat(Name(verdict));
    if (verdict == PropertyVerdict::kBroken) words = "BROKEN";
    if (verdict == PropertyVerdict::kDeviates) {
      words += ": from the strict reading only";
    }
    if (verdict == PropertyVerdict::kNotChecked) {
      words += Cat(": ", abilities.property_lacks[i]);
    }
    rows.push_back({Cat(kProperties[i].id), Cat(kProperties[i].name),
                    Grouped(exercised[i]), words});
  }
  return Table("llrl", rows);
}

std::string_view Name(PropertyVerdict verdict) {
  constexpr std::string_view kNames[] = {
      "not exercised", "held",     "not checked", "waived",
      "flaky",         "deviates", "broken"};
  return kNames[static_cast<size_t>(verdict)];
}

PropertyVerdict JudgeProperty(std::string_view id, const Exposure& exposure,
                              std::span<const FindingRecord> findings) {
  PropertyVerdict verdict = PropertyVerdict::kNotExercised;
  if (exposure.exercised > 0) verdict = PropertyVerdict::kHeld;
  if (!exposure.is_checked) verdict = PropertyVerdict::kNotChecked;
  if (exposure.waived > 0) verdict = PropertyVerdict::kWaived;
  for (const FindingRecord& finding : findings) {
    if (finding.crash.id == id && finding.status != FindingStatus::kFixed) {
      const bool is_flaky =
          finding.status == FindingStatus::kFlaky && !finding.crash.is_waived;
      verdict = std::max(verdict, is_flaky ? PropertyVerdict::kFlaky
                                           : VerdictFrom(finding.crash));
    }
  }
  return verdict;
}

bool IsOpen(const FindingRecord& finding) {
  return finding.status != FindingStatus::kFixed && !finding.crash.is_waived;
}

std::string_view StandingOf(const FindingRecord& finding) {
  return IsOpen(finding) || finding.status == FindingStatus::kFixed
             ? Name(finding.status)
             : "waived";
}

std::vector<FindingRecord> ByUrgency(std::vector<FindingRecord> findings) {
  const auto rank = [](const FindingRecord& of) {
    return std::tuple(of.status == FindingStatus::kFixed, of.crash.is_waived,
                      of.crash.level == RequirementLevel::kStrict, of.status);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const FindingRecord& a, const FindingRecord& b) {
                     return rank(a) < rank(b);
                   });
  return findings;
}

bool FailsRun(const FindingRecord& finding, FailOn fail_on, bool strict) {
  return finding.has_shown && finding.crash.Counts(strict) &&
         (fail_on == FailOn::kAny || !finding.was_reported);
}

}  // namespace wsfuzz
