#include "tools/command/commands/command_line.h"
#include "tools/command/commands/libraries/commands.h"

namespace wsfuzz {
namespace {

void AddCheckFlags(Flags flags, CheckOptions& options) {
  flags.Implementation(options.impl);
  flags.Targets("--target", options.targets);
  flags.Add("--seeds", options.seeds,
            "Play this folder, such as `regress` fills, in place of the suite",
            "D");
  flags.Add("-o,--output", options.output,
            "The folder for generated cases that show a finding (default: "
            ".wsfuzz/suite)",
            "D");
  flags.Json(options.json);
}

void AddInitFlags(Flags flags, InitOptions& options) {
  flags.Add("folder", options.folder, "Where to write (default: here)", "D");
}

}  // namespace

void AddLibraryCommands(CommandLine& command_line) {
  command_line.Add("check", "Play the suite; give a verdict for each property",
                   AddCheckFlags, CheckCommand);
  command_line.Add("init", "Write a starter for fuzzing your own library",
                   AddInitFlags, InitCommand);
}

}  // namespace wsfuzz
