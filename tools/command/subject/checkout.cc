#include "tools/command/subject/checkout.h"

#include <cerrno>

#include "tools/command/support/console.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

Path InCheckout(const Path& relative) { return WSFUZZ_SOURCE_DIR / relative; }

absl::StatusOr<Path> BuildPrograms(std::string_view preset,
                                   const std::vector<std::string>& targets) {
  Launch launch{{InCheckout("tools/setup/build"), Cat(preset)}};
  launch.arguments.insert(launch.arguments.end(), targets.begin(),
                          targets.end());
  if (!RunToEnd(launch).ok()) {
    return Error("the ", preset, " build is not ready");
  }
  return InCheckout(".build") / preset / "bin";
}

std::string CommandName() { return ShellWord(program_invocation_name); }

}  // namespace wsfuzz
