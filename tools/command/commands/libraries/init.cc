#include <map>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "tools/command/commands/libraries/commands.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// tools/starter/CMakeLists.txt makes it.
absl::StatusOr<Path> HarnessFolder() {
  if (IsInstalled()) return InCheckout("harness");
  ASSIGN_OR_RETURN(const Path programs, BuildPrograms("command", {"harness"}));
  return programs.parent_path() / "harness";
}

// Maps each file to write to its source.
absl::Status PlanCopies(const Path& from, const Path& to,
                        std::map<Path, Path>& copies) {
  const std::vector<Path> files = FilesBelow(from);
  if (files.empty()) return Error(Shown(from), " is missing or empty");
  for (const Path& file : files) {
    copies[(to / file.lexically_relative(from)).lexically_normal()] = file;
  }
  return absl::OkStatus();
}

// A link that leads nowhere counts too, as does a file in a folder's place.
std::optional<Path> Obstacle(const Path& file) {
  if (exists(symlink_status(file))) return file;
  for (Path above = file.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (exists(symlink_status(above)) && !is_directory(above)) return above;
  }
  return std::nullopt;
}

absl::Status CopyWithMode(const Path& from, const Path& to) {
  namespace fs = std::filesystem;
  ASSIGN_OR_RETURN(const std::string contents, ReadFile(from));
  RETURN_IF_ERROR(WriteFile(to, contents));
  fs::permissions(to, fs::status(from).permissions() & fs::perms::owner_exec,
                  fs::perm_options::add);
  return absl::OkStatus();
}

}  // namespace

ExitOr InitCommand(const InitOptions& options) {
  const Path& folder = options.folder;
  std::map<Path, Path> copies;
  RETURN_IF_ERROR(
      PlanCopies(InCheckout("tools/starter/files"), folder, copies));
  ASSIGN_OR_RETURN(const Path harness, HarnessFolder());
  RETURN_IF_ERROR(PlanCopies(harness, folder / "wsfuzz", copies));
  for (const auto& [to, from] : copies) {
    if (const std::optional<Path> obstacle = Obstacle(to)) {
      return Error(Shown(*obstacle),
                   " exists already, so nothing was written. Name a new "
                   "folder, as in `init fuzz`");
    }
  }
  // Half a starter would be in the way of the next try.
  std::set<Path, std::greater<>> made;  // A folder after what is in it.
  absl::Cleanup rollback = [&] {
    std::error_code ignored;
    for (const Path& path : made) remove(path, ignored);
  };
  for (const auto& [to, from] : copies) {
    for (Path at = to; !at.empty() && !exists(at); at = at.parent_path()) {
      made.insert(at);
    }
    RETURN_IF_ERROR(CopyWithMode(from, to));
  }
  std::move(rollback).Cancel();

  const Path build = (folder / "build").lexically_normal();
  const std::string implementation =
      Cat(" --impl ", ShellPath(build / "adapters/mine"));
  // The starter's test calls the command, which a checkout has on no PATH.
  const Path command = IsInstalled()
                           ? std::filesystem::read_symlink("/proc/self/exe")
                           : InCheckout("tools/wsfuzz");
  Print(Cat("Wrote a starter to ", Shown(folder),
            ". Try it on its example library, then point adapter.cc at yours:"
            "\n\n  CC=clang CXX=clang++ cmake -S ",
            ShellPath(folder), " -B ", ShellPath(build),
            " -DWSFUZZ_COMMAND=", ShellPath(command), "\n  cmake --build ",
            ShellPath(build), "\n  ", CommandName(), " check", implementation,
            "\n  ", CommandName(), " run", implementation, " --time 60\n"));
  return Exit::kClean;
}

}  // namespace wsfuzz
