#include "tools/command/commands/command_line.h"
#include "tools/command/commands/fuzzing/commands.h"

namespace wsfuzz {
namespace {

void AddRunFlags(Flags flags, RunOptions& options) {
  flags.Targets("target,--target", options.targets);
  flags
      .Add("--time", options.seconds, "Fuzz for S seconds in all (default: 60)",
           "S")
      .check(Seconds());
  flags
      .Add("--runs", options.runs,
           "Fuzz repeatably for N runs in all; 0 replays the corpus", "N")
      .check(From(0, INT32_MAX));
  flags.Jobs(options.jobs);
  flags.Engine(options.engine);
  flags.Add("--dir", options.folder,
            "Keep corpus and findings here (default: .wsfuzz)", "D");
  flags.Switch("--no-seeds", options.no_seeds,
               "Start without the committed seeds");
  flags.Add("--seed", options.seed, "The engines' random seed", "N")
      .check(From(0, UINT32_MAX));
  flags
      .Add("--kernels", options.kernels,
           "Send every input down this kernel path", "")
      .transform(Among(kKernelPathNames));
  flags.Implementation(options.subject);
  flags.Json(options.json);
}

}  // namespace

void AddFuzzingCommands(CommandLine& command_line) {
  command_line.Add("run", "Fuzz, and say which properties held", AddRunFlags,
                   RunCommand);
}

}  // namespace wsfuzz
