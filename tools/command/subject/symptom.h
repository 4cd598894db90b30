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

// What a sanitizer, libFuzzer or a fuzz target reported in `log`, if anything.
std::optional<Symptom> ReadReport(std::string_view log);

// What of an unsymbolized report is the same each time that it recurs.
std::string FingerprintOf(std::string_view log);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUBJECT_SYMPTOM_H_
