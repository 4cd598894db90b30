// What went wrong in one run: a monitor's objection, a crash or a hang.

#ifndef WSFUZZ_TOOLS_COMMAND_SUBJECT_SYMPTOM_H_
#define WSFUZZ_TOOLS_COMMAND_SUBJECT_SYMPTOM_H_

#include <optional>
#include <string>
#include <string_view>

#include "fuzz/monitors/verdict.h"

namespace wsfuzz {

inline constexpr std::string_view kTimeoutId = "timeout";
inline constexpr std::string_view kOutOfMemoryId = "out-of-memory";

struct Symptom {
  std::string id;  // A property's, DIFF, or the kind of sanitizer report.
  std::string signature;
  std::string detail;              // One line.
  std::string explanation;         // Several.
  Ground ground = Ground::kExact;  // As which a crash or a hang counts too.
  bool is_waived = false;

  // Whether it is held against the implementation, or only shown.
  bool Counts(bool strict) const {
    return !is_waived && (strict || ground != Ground::kStrict);
  }
};

Symptom SymptomOf(const Objection& objection);

// For a hang or the like, which has no stack to tell it by.
Symptom BareSymptom(std::string_view id, std::string_view detail);

Symptom HangSymptom(bool is_blocked);
// The code under test ended the process, with no report.
Symptom ExitSymptom(int status);

// What a sanitizer, libFuzzer or a fuzz target reported in `log`, if anything.
std::optional<Symptom> ReadReport(std::string_view log);

// Whether an earlier release, which told stack overflows apart by their top
// frames and took an ABI tag for a name, gave `stored` for what is now `found`.
bool IsFormerSignature(const Symptom& stored, const Symptom& found);

// What of an unsymbolized report is the same each time that it recurs.
std::string FingerprintOf(std::string_view log);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUBJECT_SYMPTOM_H_
