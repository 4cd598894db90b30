#include "tools/command/subject/waiver_file.h"

#include "absl/strings/ascii.h"
#include "fuzz/targets/environment.h"
#include "tools/command/subject/implementation.h"

namespace wsfuzz {
namespace {

std::optional<Path> WaiverFileOf(const Subject& subject) {
  if (subject.waivers || !IsOtherLibrary(subject.implementation)) {
    return subject.waivers;
  }
  for (const Path& folder : {Path(), Path(subject.implementation)}) {
    const Path path = folder / "wsfuzz.waivers";
    if (exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

absl::Status LoadWaivers(const Subject& subject, Programs& programs) {
  const std::optional<Path> path = WaiverFileOf(subject);
  // One in the user's environment must not waive what the command cannot see.
  programs.environment[environment::kWaivers] =
      absolute(path.value_or("/dev/null"));
  if (!path) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, ReadFile(*path));
  programs.waivers = ReadWaivers(text, Shown(*path));
  std::string mistakes = programs.waivers.mistakes;
  absl::StripTrailingAsciiWhitespace(&mistakes);
  return mistakes.empty() ? absl::OkStatus() : InputError(mistakes);
}

}  // namespace wsfuzz
