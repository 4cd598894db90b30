
#include "absl/strings/match.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/support/console.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

absl::Status AddOptionsOfAflVersion(const Path& fuzzer, Launch& launch) {
  // Not every version has --version, and -h exits with 1.
  static const absl::StatusOr<std::string> help =
      OutputOf({{"afl-fuzz", "-h"}}, /*highest_status=*/1);
  RETURN_IF_ERROR(help.status());
  std::vector<std::string>& arguments = launch.arguments;
  // It came with 4.01c.
  if (absl::StrContains(*help, " -G ")) {
    arguments.insert(arguments.end(), {"-G", Cat(kLongestInput)});
  }

  // CmpLog shares a table with the target, whose layout changes between
  // versions. Newer ones refuse to start on an older target.
  const std::string built_with =
      ReadFile(fuzzer.parent_path() / "afl-version").value_or("");
  if (!built_with.empty() && absl::StrContains(*help, built_with)) {
    arguments.insert(arguments.end(), {"-c", fuzzer});
    return absl::OkStatus();
  }
  NoteOnce(Cat("Fuzzing without CmpLog, since the targets in ",
               Shown(fuzzer.parent_path()),
               " were built with another version of AFL++ than afl-fuzz."));
  return absl::OkStatus();
}

}  // namespace wsfuzz
