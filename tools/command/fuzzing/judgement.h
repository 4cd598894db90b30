// What findings mean for a property and for a run. The summary, the JUnit file,
// the report and the exit status all ask here.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "fuzz/player/result.h"
#include "fuzz/targets/tally.h"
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

Exposure ExposureOf(size_t property, const Tally& tally,
                    const Result& abilities);

std::string_view Name(PropertyVerdict verdict);

PropertyVerdict JudgeProperty(std::string_view id, const Exposure& exposure,
                              std::span<const FindingRecord> findings);

enum class FailOn { kAny, kNew };

inline constexpr std::array<std::string_view, 2> kFailOnNames = {"any", "new"};

// Whether it makes the run that has just ended exit with 1.
bool FailsRun(const FindingRecord& finding, FailOn fail_on, bool strict);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
