#include "tools/command/commands/command_line.h"
#include "tools/command/commands/fuzzing/commands.h"

namespace wsfuzz {
namespace {

void AddRunFlags(Flags flags, RunOptions& options) {
  flags.Targets("target,--target", options.targets);
  flags
      .Add("--time", options.seconds,
           "Fuzz this long in all, such as 90s, 5m or 2h (default: 60s; with "
           "--keep-going, until stopped)",
           "T")
      .transform(Seconds());
  flags
      .Add("--runs", options.runs,
           "Fuzz repeatably for N runs in all; 0 replays the corpus", "N")
      .check(From(0, INT32_MAX));
  flags.Jobs(options.jobs);
  flags.Engine(options.engine);
  flags.Add("--dir", options.folder,
            "Keep corpus and findings here (default: .wsfuzz)", "D");
  flags.Switch("--keep-going", options.keep_going, "Fuzz on after a finding");
  flags
      .Add("--fail-on", options.fail_on,
           "Which findings make the status 1 (default: any)", "")
      .transform(Among(kFailOnNames));
  flags
      .Add("--corpus", options.corpora,
           "Also start from this folder or zip, such as ClusterFuzz's corpus; "
           "it is only read",
           "PATH")
      .allow_extra_args(false)
      ->check(CLI::ExistingPath.description(""));
  flags.Switch("--no-seeds", options.no_seeds,
               "Start without the committed seeds");
  flags.Add("--seed", options.seed, "The engines' random seed", "N")
      .check(From(0, UINT32_MAX));
  flags
      .Add("--kernels", options.kernels,
           "Send every input down this kernel path", "")
      .transform(Among(kKernelPathNames));
  flags.Implementation(options.impl);
  flags.Instrument(options.impl);
  flags.Add("--junit", options.junit, "Also write the verdicts as JUnit XML",
            "FILE");
  flags.Json(options.json);
}

void AddPruneFlags(Flags flags, PruneOptions& options) {
  flags.Targets("target,--target", options.targets);
  flags.Add("--dir", options.folder, "The campaign (default: .wsfuzz)", "D");
  flags
      .Add("--seeds", options.seeds,
           "Also refresh this folder of seeds from the corpus", "DIR")
      .check(CLI::ExistingDirectory.description(""));
  flags.Implementation(options.impl);
  flags.Instrument(options.impl);
  flags.Json(options.json);
}

void AddReportFlags(Flags flags, ReportOptions& options) {
  flags.Add("--dir", options.folder, "The campaign (default: .wsfuzz)", "D");
  flags.Add("-o,--output", options.output,
            "The page (default: wsfuzz-report.html)", "FILE");
}

}  // namespace

void AddFuzzingCommands(CommandLine& command_line) {
  command_line.Add("run", "Fuzz, and say which properties held", AddRunFlags,
                   RunCommand);
  command_line.Add("prune", "Drop the inputs that add no coverage",
                   AddPruneFlags, PruneCommand);
  command_line.Add("report", "Write a campaign as one HTML page",
                   AddReportFlags, ReportCommand);
}

}  // namespace wsfuzz
