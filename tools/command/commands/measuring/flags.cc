#include "tools/command/commands/command_line.h"
#include "tools/command/commands/measuring/commands.h"

namespace wsfuzz {
namespace {

void AddPropertiesFlags(Flags flags, PropertiesOptions& options) {
  flags.Switch("--markdown", options.markdown,
               "Print the table of docs/properties.md");
  flags.Json(options.json);
}

void AddMutantsFlags(Flags flags, MutantsOptions& options) {
  flags.Add("name", options.names, "The mutants (default: all)", "NAME");
  flags.Switch("--list", options.list, "Only describe them");
  flags
      .Add("--time", options.seconds,
           "Give up on one after this long (default: 60s)", "T")
      .transform(Seconds());
  flags.Switch("--no-seeds", options.no_seeds, "Start from an empty corpus");
  flags.Switch("--seeds-only", options.seeds_only,
               "Play the seeds, and do not fuzz");
  flags.Add("--seed", options.seed, "The first random seed (default: 1)", "N")
      .check(From(0, UINT32_MAX));
  flags.Add("--repeat", options.repeats, "Give the median over N seeds", "N")
      .check(From(1, 1000));
  flags
      .Add("--baseline", options.baseline,
           "bytes: no structural mutation; raw: raw input and no oracle but "
           "the sanitizers",
           "")
      .check(CLI::IsMember({"bytes", "raw"}));
  flags.Targets("--target", options.targets);
  flags.Jobs(options.jobs);
  flags.Engine(options.engine);
  flags.Build(options.impl);
  flags.Json(options.json);
}

void AddCoverageFlags(Flags flags, CoverageOptions& options) {
  flags.Targets("target,--target", options.targets);
  flags
      .Add("--impl", options.measured.name,
           "core (the default), a peer, or the folder of a built adapter",
           "IMPL")
      .transform(UsualSpelling);
  flags.Switch("--no-model", options.measured.no_model,
               "Play a library in the build without Lean");
  flags.Add("--source", options.sources,
            "Count only these files or folders of source", "PATH");
  flags.Add("--dir", options.folder, "Add the corpus of this campaign folder",
            "D");
  flags.Switch("--no-seeds", options.no_seeds, "Leave the committed seeds out");
  flags.Add("-o,--output", options.output,
            "The folder for HTML (default: coverage)", "D");
  flags.Json(options.json);
}

void AddBenchFlags(Flags flags, BenchOptions& options) {
  flags.Add("workload", options.workloads, "The workloads (default: all)",
            "NAME");
  flags
      .Add("--time", options.seconds, "Measure for about this long in all", "T")
      .transform(Seconds());
  flags.Json(options.json);
}

}  // namespace

void AddMeasuringCommands(CommandLine& command_line) {
  command_line.Add("properties", "List the properties", AddPropertiesFlags,
                   PropertiesCommand);
  command_line.Add("mutants", "Time how soon each planted fault is found",
                   AddMutantsFlags, MutantsCommand);
  command_line.Add("coverage", "Show which lines and branches a corpus reaches",
                   AddCoverageFlags, CoverageCommand);
  command_line.Add("bench", "Measure the core beside its peers", AddBenchFlags,
                   BenchCommand);
}

}  // namespace wsfuzz
