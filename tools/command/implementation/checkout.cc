#include "tools/command/implementation/checkout.h"

#include <cerrno>

#include "tools/command/support/console.h"
#include "tools/command/support/process.h"

namespace wsfuzz {
namespace {

// The folder above the command's own: a build folder, or an installation as
// tools/package/suite.cmake lays it out.
const Path& Prefix() {
  static const Path prefix = std::filesystem::read_symlink("/proc/self/exe")
                                 .parent_path()
                                 .parent_path();
  return prefix;
}

absl::StatusOr<Path> InstalledPrograms(
    std::string_view preset, const std::vector<std::string>& targets) {
  const Path folder = Prefix() / "libexec/wsfuzz" / preset;
  const auto lacks = [](const auto&... what) {
    return Error("the installation in ", Shown(Prefix()), " has no ", what...,
                 ". Make this call from a checkout, or see installing.md for "
                 "what a package can hold");
  };
  if (!is_directory(folder)) return lacks("`", preset, "` build");
  for (const std::string& target : targets) {
    if (!exists(folder / target) && !exists(folder / Cat(target, ".so"))) {
      return lacks(Printable(target), " in its `", preset, "` build");
    }
  }
  return folder;
}

}  // namespace

bool IsInstalled() {
  static const bool is_installed = !exists(Prefix() / "CMakeCache.txt");
  return is_installed;
}

Path InCheckout(const Path& relative) {
  return (IsInstalled() ? Prefix() / "share/wsfuzz" : WSFUZZ_SOURCE_DIR) /
         relative;
}

absl::StatusOr<Path> BuildPrograms(std::string_view preset,
                                   const std::vector<std::string>& targets) {
  if (IsInstalled()) return InstalledPrograms(preset, targets);
  Launch launch{{InCheckout("tools/setup/build"), Cat(preset)}};
  launch.arguments.insert(launch.arguments.end(), targets.begin(),
                          targets.end());
  if (!RunToEnd(launch).ok()) {
    return Error("the ", preset, " build is not ready");
  }
  static const absl::StatusOr<std::string> line =
      OutputOf({{InCheckout("tools/setup/build"), "--folder"}});
  RETURN_IF_ERROR(line.status());
  return Path(line->substr(0, line->size() - 1)) / preset / "bin";
}

absl::StatusOr<bool> BuildModel() {
  constexpr int kCannotBeBuilt = 3;
  if (IsInstalled()) return true;
  ASSIGN_OR_RETURN(Child child,
                   Child::Start({{InCheckout("tools/setup/model")}}));
  const int status = child.Wait();
  if (status != 0 && status != kCannotBeBuilt) {
    return Error("the model is not ready. --no-model does without it");
  }
  return status == 0;
}

std::string CommandName() { return ShellWord(program_invocation_name); }

}  // namespace wsfuzz
