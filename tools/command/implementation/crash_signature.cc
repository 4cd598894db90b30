#include "tools/command/implementation/crash_signature.h"

#include <algorithm>
#include <map>
#include <regex>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fuzz/base/strings.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// More would split one fault by the paths that lead to it.
constexpr size_t kSignatureFrames = 2;
constexpr size_t kExplainedFrames = 5;
constexpr std::string_view kStackOverflowId = "stack-overflow";
constexpr std::string_view kProgramFaultLabel = "PROGRAM FAULT: ";

std::vector<std::string> LinesOf(std::string_view log) {
  std::vector<std::string> lines = absl::StrSplit(std::string(log), '\n');
  for (std::string& line : lines) absl::StripAsciiWhitespace(&line);
  return lines;
}

bool Holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The rest of `text` after `marker`, or nothing.
std::string After(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  return at == std::string_view::npos ? ""
                                      : Cat(text.substr(at + marker.size()));
}

std::string FirstWord(const std::string& text) {
  return text.substr(0, text.find_first_of(" :"));
}

// The frames of the log's first stack, as
// "#3 0x4f in f(int) /src/f.cc:7:2 (libfuzzer.so+0x4f)".
std::vector<std::string> FirstStack(const std::vector<std::string>& lines) {
  const auto is_frame = [](const std::string& line) {
    return line.starts_with('#') && Holds(line, " 0x");
  };
  const auto first = std::find_if(lines.begin(), lines.end(), is_frame);
  return {first, std::find_if_not(first, lines.end(), is_frame)};
}

// A loaded module is under test. Of our own programs, only the core, its
// adapter and the model are, wherever the files of the harness lie.
bool IsOfHarness(const std::string& frame) {
  static const std::regex kOurProgram(
      R"(\((wsfuzz_player|\w+_fuzzer)\+0x\w+\))");
  static const std::regex kLinkedIn(
      "/(core/src|include/wsfuzz|adapters/core|lean-model)/");
  return std::regex_search(frame, kOurProgram) &&
         !std::regex_search(frame, kLinkedIn);
}

// Not of a runtime, the standard library or the harness. An adapter counts.
// What only passes a call on to the core's Connection does not.
bool IsUnderTest(const std::string& frame) {
  const std::string place = After(frame, " /");
  return !place.empty() && !IsOfHarness(frame) &&
         !Holds(place, "/include/c++/") && !Holds(place, "/lib/clang/") &&
         !Holds(place, "/wsfuzz/core/deflate_connection.h") &&
         !Holds(place, "compiler-rt") && !Holds(frame, " in __");
}

// Without its scope, template arguments and parameters, which inlining changes.
std::string FunctionOf(const std::string& frame) {
  // Also without ABI tags, and what a compiler appends to a function's clones.
  static const std::regex kDecoration(
      R"(\(anonymous namespace\)::|\[abi:\w+\]|^decltype\(auto\) |)"
      R"(\.(cold|part|isra|constprop|llvm|__uniq)\b[.0-9]*(?=[ .]))");
  const std::string full =
      std::regex_replace(After(frame, " in "), kDecoration, "");
  std::string name;
  int depth = 0;
  for (const char c : full.substr(0, full.find(" /"))) {
    if (c == '(' && depth == 0) break;
    depth += c == '<' ? 1 : 0;
    if (depth == 0) name += c;
    depth -= c == '>' && depth > 0 ? 1 : 0;
  }
  return name.substr(name.find_last_of(": ") + 1);
}

// A stack may run out in any function of a recursion, or in any that those
// call. So it is known by the functions that recur, in alphabetical order.
std::vector<std::string> RecursionIn(
    const std::vector<std::string>& functions) {
  constexpr size_t kLeastCalls = 8;
  std::map<std::string, size_t> calls;
  for (const std::string& function : functions) ++calls[function];
  std::vector<std::string> recurring;
  for (const auto& [function, count] : calls) {
    if (count >= kLeastCalls) recurring.push_back(function);
  }
  if (recurring.size() == 1) recurring.push_back(recurring[0]);
  return recurring.empty() ? functions : recurring;
}

// Whether an allocation was refused for our limit alone, and not the
// sanitizer's own of a terabyte. libFuzzer calls that out-of-memory.
bool IsOverOurLimit(const std::string& request) {
  constexpr uint64_t kMostPossible = uint64_t{1} << 40;
  return !request.empty() &&
         std::strtoull(request.c_str(), nullptr, 16) < kMostPossible;
}

std::string KindOf(const std::string& summary) {
  std::string kind = FirstWord(After(summary, ": "));
  if (kind == "deadly") return "crash";
  return absl::ascii_isdigit(static_cast<unsigned char>(kind[0]))
             ? "memory-leak"
             : kind;
}

}  // namespace

Json CrashAsJson(const CrashSignature& crash, const Json& more) {
  Json json = {{"id", crash.id},
               {"signature", crash.signature},
               {"ground", Name(crash.level)},
               {"waived", crash.is_waived},
               {"detail", crash.detail}};
  json.update(more);
  return json;
}

CrashSignature CrashOf(const Violation& violation) {
  return {Cat(Name(violation.id)), violation.Signature(), violation.Detail(),
          violation.Explanation(), violation.level,       /*is_waived=*/false,
          violation.aliases};
}

CrashSignature BareCrash(std::string_view id, std::string_view detail) {
  return {Cat(id), Cat(id), Cat(detail), Cat(id, ": ", detail, "\n")};
}

CrashSignature HangCrash(bool is_blocked) {
  return BareCrash(kTimeoutId, is_blocked
                                   ? "the scenario blocked, as in a deadlock"
                                   : "the scenario did not finish");
}

CrashSignature ExitCrash(int status) {
  return BareCrash(kExitId, Cat("the process ended with status ", status));
}

std::optional<CrashSignature> ReadReport(std::string_view log) {
  const std::vector<std::string> lines = LinesOf(log);
  const auto line_after = [&](std::string_view marker) {
    for (const std::string& line : lines) {
      if (Holds(line, marker)) return Printable(After(line, marker));
    }
    return std::string();
  };
  if (const std::string token = line_after("DEDUP_TOKEN: ");
      FindId(FirstWord(token))) {
    return CrashSignature{FirstWord(token), token, token, token + '\n'};
  }
  const std::string summary = line_after("SUMMARY: ");
  if (summary.empty()) return std::nullopt;
  std::string id = KindOf(summary);
  if (id == kTimeoutId || id == kOutOfMemoryId) return BareCrash(id, summary);

  std::string detail = line_after("runtime error: ");
  if (detail.empty()) detail = line_after("wsfuzz: impossible event: ");
  if (detail.empty()) detail = FirstWord(summary) + " reported " + id;
  if (IsOverOurLimit(line_after("requested allocation size "))) {
    id = kOutOfMemoryId;
    detail = "one allocation asked for more than the limit";
  }
  CrashSignature crash{id, id, detail, Cat(id, ": ", detail, "\n")};
  std::vector<std::string> functions;
  for (const std::string& frame : FirstStack(lines)) {
    if (!IsUnderTest(frame)) continue;
    functions.push_back(Printable(FunctionOf(frame)));
    if (functions.size() > kExplainedFrames) continue;
    const std::string place = frame.substr(frame.rfind('/') + 1);
    crash.explanation +=
        Cat("  in ", functions.back(), " (",
            Printable(place.substr(0, place.find(" ("))), ")\n");
  }
  if (id == kOutOfMemoryId) return crash;
  if (id == kStackOverflowId) functions = RecursionIn(functions);
  for (size_t i = 0; i < std::min(functions.size(), kSignatureFrames); ++i) {
    crash.signature += Cat(i == 0 ? " in " : " from ", functions[i]);
  }
  return crash;
}

std::string ProgramFaultReport(std::string_view id, std::string_view detail,
                               std::string_view output) {
  return Cat(kProgramFaultLabel, id, ": ", detail, "\n", output);
}

std::optional<CrashSignature> ReadProgramFault(std::string_view log) {
  const std::string report = After(log, kProgramFaultLabel);
  if (report.empty()) return std::nullopt;
  std::string_view output = report;
  const std::string line = Cat(TakeLine(output));
  // Where the program has a sanitizer, its report tells crashes apart.
  std::optional<CrashSignature> crash;
  if (FirstWord(line) == kExitId && Holds(output, "Sanitizer: ")) {
    crash = ReadReport(output);
  }
  if (crash) return crash;
  crash = BareCrash(FirstWord(line), After(line, ": "));
  const std::string last = LastLinesOf(output);
  if (!last.empty()) crash->explanation += last + "\n";
  return crash;
}

std::string LastLinesOf(std::string_view output) {
  constexpr size_t kMostLines = 20;
  constexpr size_t kLongestLine = 200;
  const std::vector<std::string> lines = absl::StrSplit(
      std::string(output), absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  std::string text = lines.empty() ? "" : "  Its last output:";
  for (size_t i = lines.size() - std::min(lines.size(), kMostLines);
       i < lines.size(); ++i) {
    text += Cat("\n    ", Printable(lines[i].substr(0, kLongestLine)));
  }
  return text;
}

bool IsFormerSignature(const CrashSignature& stored,
                       const CrashSignature& found) {
  for (const Alias& alias : found.aliases) {
    if (alias.signature == stored.signature) return true;
  }
  return stored.id == found.id && !FindId(stored.id) &&
         (stored.id == kStackOverflowId ||
          stored.signature.find_first_of("].") != std::string::npos ||
          Holds(stored.signature, " decltype"));
}

std::string FingerprintOf(std::string_view log) {
  std::string fingerprint = ReadReport(log).value_or(CrashSignature()).id;
  for (const std::string& frame : FirstStack(LinesOf(log))) {
    fingerprint += After(frame, "(");
  }
  return fingerprint;
}

}  // namespace wsfuzz
