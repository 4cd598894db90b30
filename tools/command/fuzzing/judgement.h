// What findings mean for a property and for a run. The summary, the JUnit file,
// the report and the exit status all ask here.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "tools/command/fuzzing/finding_record.h"

namespace wsfuzz {

enum class PropertyVerdict { kHeld, kBroken, kFlaky, kNotExercised };

std::string_view Name(PropertyVerdict verdict);

PropertyVerdict JudgeProperty(std::string_view id, uint64_t times_exercised,
                              std::span<const FindingRecord> findings);

enum class FailOn { kAny, kNew };

inline constexpr std::array<std::string_view, 2> kFailOnNames = {"any", "new"};

// Whether it makes the run that has just ended exit with 1.
bool FailsRun(const FindingRecord& finding, FailOn fail_on);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JUDGEMENT_H_
