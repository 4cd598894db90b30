// What went wrong in one run: a monitor's violation, a crash or a hang.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CRASH_SIGNATURE_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CRASH_SIGNATURE_H_

#include <optional>
#include <string>
#include <string_view>

#include "fuzz/monitors/verdict.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

inline constexpr std::string_view kTimeoutId = "timeout";
inline constexpr std::string_view kExitId = "exit";
inline constexpr std::string_view kOutOfMemoryId = "out-of-memory";

struct CrashSignature {
  std::string id;  // A property's, DIFF, or the kind of sanitizer report.
  std::string signature;
  std::string detail;       // One line.
  std::string explanation;  // Several.
  RequirementLevel level =
      RequirementLevel::kExact;  // Also that of a crash or a hang.
  bool is_waived = false;
  std::vector<Alias> aliases;  // These are not stored.

  // Whether it is held against the implementation, or only shown.
  bool Counts(bool strict) const {
    return !is_waived && (strict || level != RequirementLevel::kStrict);
  }
};

// Its ID, signature, level, detail and whether it is waived; then `more`.
Json CrashAsJson(const CrashSignature& crash, const Json& more);

CrashSignature CrashOf(const Violation& violation);

// For a hang or the like, which has no stack to tell it by.
CrashSignature BareCrash(std::string_view id, std::string_view detail);

CrashSignature HangCrash(bool is_blocked);
// The code under test ended the process, with no report.
CrashSignature ExitCrash(int status);

// What a sanitizer, libFuzzer or a fuzz target reported in `log`, if anything.
std::optional<CrashSignature> ReadReport(std::string_view log);

// What a player or a fuzzer prints as it ends for a running program's crash or
// hang, and the same read back from its log.
std::string ProgramFaultReport(std::string_view id, std::string_view detail,
                               std::string_view output);
std::optional<CrashSignature> ReadProgramFault(std::string_view log);
// The end of a program's output, under a heading. Empty if it printed nothing.
std::string LastLinesOf(std::string_view output);

// Whether an earlier release gave `stored` for what is now `found`. It named a
// library's fault after each symptom, told stack overflows apart by their top
// frames, and took an ABI tag for a name.
bool IsFormerSignature(const CrashSignature& stored,
                       const CrashSignature& found);

// What of an unsymbolized report is the same each time that it recurs.
std::string FingerprintOf(std::string_view log);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CRASH_SIGNATURE_H_
