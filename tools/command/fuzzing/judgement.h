// What findings mean for a property and for a run. The summary, the JUnit file,
// the report and the exit status all ask here.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "fuzz/ipc/result.h"
#include "fuzz/ipc/tally.h"
#include "tools/command/fuzzing/finding_record.h"

namespace wsfuzz {

// Each outranks those before it.
enum class PropertyVerdict {
  kNotExercised,
  kHeld,
  kNotChecked,  // The adapter lacks what it takes.
  kWaived,
  kFlaky,
  kDeviates,  // From the strict reading alone.
  kBroken
};

// What the runs have seen of one property.
struct Exposure {
  uint64_t exercised = 0;
  uint64_t waived = 0;
  bool is_checked = true;
};

// Makes each property that is counted in `obscured` one that is not checked.
void NoteObscured(const Verdict::Counts& obscured, Result& abilities);

PropertyVerdict VerdictFrom(const CrashSignature& crash);

// The table that `run` and `check` print.
std::string PropertyTable(
    const Verdict::Counts& exercised, const Result& abilities,
    const std::function<PropertyVerdict(size_t)>& verdict_on);

std::string_view Name(PropertyVerdict verdict);

PropertyVerdict JudgeProperty(std::string_view id, const Exposure& exposure,
                              std::span<const FindingRecord> findings);

// Neither fixed nor waived.
bool IsOpen(const FindingRecord& finding);

// Its status, but "waived" for one that is waived and not fixed.
std::string_view StandingOf(const FindingRecord& finding);

// The open ones first, with the gravest of them in front; then the waived; then
// the fixed. Equals keep their order.
std::vector<FindingRecord> ByUrgency(std::vector<FindingRecord> findings);

enum class FailOn { kAny, kNew };

inline constexpr std::array<std::string_view, 2> kFailOnNames = {"any", "new"};

// Whether it makes the run that has just ended exit with 1.
bool FailsRun(const FindingRecord& finding, FailOn fail_on, bool strict);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
