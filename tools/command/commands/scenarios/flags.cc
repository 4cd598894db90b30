#include "tools/command/commands/command_line.h"
#include "tools/command/commands/scenarios/commands.h"

namespace wsfuzz {
namespace {

void AddPlayFlags(Flags flags, PlayOptions& options) {
  flags.Hints(options.hints);
  flags
      .Add("--timeout", options.timeout,
           "Processor time after which a scenario is a hang (default: 10s)",
           "T")
      .transform(Seconds(/*least=*/0.05));
  flags.Json(options.json);
}

void AddShrinkFlags(Flags flags, ShrinkOptions& options) {
  flags
      .Add("--time", options.seconds,
           "Minimize a finding for at most this long (default: 2m)", "T")
      .transform(Seconds());
  AddPlayFlags(flags, options);
}

void AddReplayFlags(Flags flags, ReplayOptions& options) {
  flags
      .Add("input", options.inputs,
           "Scenario files, or folders or zips of them", "PATH")
      .required();
  flags.Switch("--bug-report", options.bug_report,
               "Describe each finding for the library's bug tracker");
  flags.Implementation(options.impl);
  AddPlayFlags(flags, options);
}

void AddMinimizeFlags(Flags flags, MinimizeOptions& options) {
  flags.Add("input", options.input, "A scenario that shows a finding", "FILE")
      .required();
  flags
      .Add("-o,--output", options.output,
           "Where to write; text if it ends in .ws or .txt", "FILE")
      .required();
  flags.Implementation(options.impl);
  AddShrinkFlags(flags, options);
}

void AddTriageFlags(Flags flags, TriageOptions& options) {
  flags
      .Add("input", options.inputs,
           "Crash files, or an engine's folders or zips of them", "PATH")
      .required();
  flags.Add("-o,--output", options.output,
            "The folder for reproducers (default: triage)", "D");
  flags.Jobs(options.jobs);
  flags
      .Add("--impl", options.implementations,
           "As for replay. Repeat it to try each file on several, in turn",
           "IMPL")
      .allow_extra_args(false)
      ->transform(UsualSpelling);
  flags.Build(options.impl);
  flags.Leniency(options.impl);
  flags.Socket(options.impl.socket);
  AddShrinkFlags(flags, options);
}

void AddRegressFlags(Flags flags, RegressOptions& options) {
  flags.Add("input", options.input, "A reproducer or a crash file", "FILE")
      .required();
  flags.Add("--seeds", options.seeds,
            "Where to keep it (default: the checkout's seeds, or your "
            "adapter's regressions)",
            "D");
  flags.Switch("--gtest", options.gtest,
               "Also print a stand-alone GoogleTest case for the core");
  flags.Implementation(options.impl);
  AddShrinkFlags(flags, options);
}

void AddConvertFlags(Flags flags, ConvertOptions& options) {
  flags
      .Add("input", options.input,
           "Text if it ends in .ws or .txt, else engine form", "FILE")
      .required();
  flags.Add("output", options.output, "Likewise", "FILE").required();
  flags.Hints(options.hints);
}

void AddImportFlags(Flags flags, ImportOptions& options) {
  flags
      .Add("input", options.inputs,
           "Captures, HAR files, upgrade streams or raw frames; folders or "
           "zips of them",
           "PATH")
      .required();
  flags.Add("-o,--output", options.output, "The folder to write to", "D")
      .required();
  flags.Add("--role", options.role, "Who receives raw frames", "")
      .transform(Among(kRoleNames));
  flags.Switch("--raw", options.raw,
               "Take each file for raw frames, whatever it looks like");
  flags.Switch("--no-handshake", options.no_handshake,
               "Keep only the frames, and not the head before them");
  flags.Add("--form", options.form, "The form to write (default: text)", "")
      .transform(Among(kFormNames));
}

}  // namespace

void AddScenarioCommands(CommandLine& command_line) {
  command_line.Add("replay",
                   "Play scenarios; show the timeline and the verdict",
                   AddReplayFlags, ReplayCommand);
  command_line.Add("minimize", "Shrink a scenario, keeping its finding",
                   AddMinimizeFlags, MinimizeCommand);
  command_line.Add("triage",
                   "Group crash files by signature, and minimize one of each",
                   AddTriageFlags, TriageCommand);
  command_line.Add("regress", "Keep a reproducer as a regression test",
                   AddRegressFlags, RegressCommand);
  command_line.Add("convert",
                   "Convert between the text form and the engine form",
                   AddConvertFlags, ConvertCommand);
  command_line.Add("import", "Make scenarios of captured traffic or raw frames",
                   AddImportFlags, ImportCommand);
}

}  // namespace wsfuzz
