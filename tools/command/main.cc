// The command line: each subcommand's flags, and the exit status.

#include <cstdio>
#include <exception>
#include <functional>
#include <memory>
#include <span>

#include "CLI/CLI.hpp"
#include "tools/command/commands/commands.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr double kMostSeconds = 1e9;

// Takes a name from `names`, and hands on its index as an enumeration's value.
CLI::Validator Among(std::span<const std::string_view> names) {
  const CLI::Validator member =
      CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
  return {[=](std::string& word) {
            std::string error = member(word);
            if (error.empty()) word = Cat(*FindByName<size_t>(names, word));
            return error;
          },
          member.get_description()};
}

// CLI11 would wrap a negative number around.
CLI::Validator From(int64_t least, int64_t most = INT64_MAX / 16) {
  return CLI::Range(least, most).description("");
}

CLI::Validator Seconds() {
  return CLI::Range(0.0, kMostSeconds).description("");
}

// One subcommand's flags, with those that several share.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  template <typename Value>
  CLI::Option& Add(const char* name, Value& value, const char* help,
                   const char* type) {
    return *app_.add_option(name, value, help)->type_name(type);
  }

  void Switch(const char* name, bool& value, const char* help) {
    app_.add_flag(name, value, help);
  }

  void Json(bool& json) { Switch("--json", json, "Print JSON alone"); }

  void Jobs(std::optional<size_t>& jobs) {
    Add("-j,--jobs", jobs, "Use at most N cores (default: all)", "N")
        .check(From(1));
  }

  void Engine(std::string& engine) {
    Add("--engine", engine, "The fuzzing engine (default: libfuzzer)", "")
        .check(CLI::IsMember({"libfuzzer", "afl", "both"}));
  }

  void Targets(const char* name, std::vector<Target>& targets) {
    Add(name, targets, "The targets (default: all)", "")
        .transform(Among(kTargetNames));
  }

  void Build(Subject& subject) {
    Add("--sanitizer", subject.sanitizer,
        "address (ASan with UBSan, the default) or memory", "")
        .check(CLI::IsMember({"address", "memory"}));
    Add("--arch", subject.arch, "Build 64-bit (the default) or 32-bit code", "")
        .check(CLI::IsMember({"x86_64", "i386"}));
    Switch("--no-model", subject.no_model,
           "Do without Lean: judge by the monitors alone");
  }

  void Implementation(Subject& subject) {
    Add("--impl", subject.implementation,
        "core (the default), model or mutant:NAME", "IMPL");
    Build(subject);
  }

  void Hints(FileHints& hints) {
    Add("--target", hints.target,
        "Play it on this target, whatever the file says", "")
        .transform(Among(kTargetNames));
    Add("--form", hints.form, "Read it in this form, whatever its ending", "")
        .transform(Among(kFormNames));
  }

 private:
  CLI::App& app_;
};

void AddFlags(Flags flags, RunOptions& options) {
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

void AddFlags(Flags flags, ReplayOptions& options) {
  flags
      .Add("input", options.inputs, "Scenario files, or folders of them",
           "PATH")
      .required();
  flags.Hints(options.hints);
  flags.Implementation(options.subject);
  flags.Json(options.json);
}

void AddFlags(Flags flags, MinimizeOptions& options) {
  flags.Add("input", options.input, "A scenario that shows a finding", "FILE")
      .required();
  flags
      .Add("-o,--output", options.output,
           "Where to write; text if it ends in .ws or .txt", "FILE")
      .required();
  flags.Hints(options.hints);
  flags.Implementation(options.subject);
  flags.Json(options.json);
}

void AddFlags(Flags flags, TriageOptions& options) {
  flags
      .Add("input", options.inputs,
           "Crash files, or an engine's folders of them", "PATH")
      .required();
  flags.Add("-o,--output", options.output,
            "The folder for reproducers (default: triage)", "D");
  flags.Jobs(options.jobs);
  flags.Hints(options.hints);
  flags.Implementation(options.subject);
  flags.Json(options.json);
}

void AddFlags(Flags flags, ConvertOptions& options) {
  flags
      .Add("input", options.input,
           "Text if it ends in .ws or .txt, else engine form", "FILE")
      .required();
  flags.Add("output", options.output, "Likewise", "FILE").required();
  flags.Hints(options.hints);
}

void AddFlags(Flags flags, ImportOptions& options) {
  flags
      .Add("input", options.inputs,
           "Files of raw frame bytes, or folders of them", "PATH")
      .required();
  flags.Add("-o,--output", options.output, "The folder to write to", "D")
      .required();
  flags.Add("--role", options.role, "Who receives the bytes", "")
      .transform(Among(kRoleNames))
      ->required();
  flags.Add("--form", options.form, "The form to write (default: text)", "")
      .transform(Among(kFormNames));
}

void AddFlags(Flags flags, PropertiesOptions& options) {
  flags.Switch("--markdown", options.markdown,
               "Print the table of docs/properties.md");
  flags.Json(options.json);
}

void AddFlags(Flags flags, MutantsOptions& options) {
  flags.Add("name", options.names, "The mutants (default: all)", "NAME");
  flags.Switch("--list", options.list, "Only describe them");
  flags
      .Add("--time", options.seconds,
           "Give up on one after S seconds (default: 60)", "S")
      .check(Seconds());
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
  flags.Build(options.subject);
  flags.Json(options.json);
}

void AddFlags(Flags flags, CoverageOptions& options) {
  flags.Targets("target,--target", options.targets);
  flags.Add("--dir", options.folder, "Add the corpus of this campaign folder",
            "D");
  flags.Switch("--no-seeds", options.no_seeds, "Leave the committed seeds out");
  flags.Add("-o,--output", options.output,
            "The folder for HTML (default: coverage)", "D");
  flags.Json(options.json);
}

void AddFlags(Flags flags, BenchOptions& options) {
  flags.Add("workload", options.workloads, "The workloads (default: all)",
            "NAME");
  flags
      .Add("--time", options.seconds, "Measure for about S seconds in all", "S")
      .check(Seconds());
  flags.Json(options.json);
}

class CommandLine {
 public:
  CommandLine()
      : app_("Coverage-guided fuzzing for WebSocket (RFC 6455).", "wsfuzz") {
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", WSFUZZ_VERSION);
    app_.footer(
        "Exit status: 0 nothing found, 1 a finding, 2 a wrong call or a "
        "failure.");
    Add("run", "Fuzz, and say which properties held", RunCommand);
    Add("replay", "Play scenarios; show the timeline and the verdict",
        ReplayCommand);
    Add("minimize", "Shrink a scenario, keeping its finding", MinimizeCommand);
    Add("triage", "Group crash files by signature, and minimize one of each",
        TriageCommand);
    Add("convert", "Convert between the text form and the engine form",
        ConvertCommand);
    Add("import", "Make scenarios of raw frame bytes", ImportCommand);
    Add("properties", "List the properties", PropertiesCommand);
    Add("mutants", "Time how soon each planted fault is found", MutantsCommand);
    Add("coverage", "Measure the core's lines and branches under a corpus",
        CoverageCommand);
    Add("bench", "Measure the core beside its peers", BenchCommand);
  }

  ExitOr Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::kClean : Exit::kTrouble;
    }
    if (chosen_) return chosen_();
    Note(app_.help());
    return Exit::kTrouble;
  }

 private:
  template <typename Options>
  void Add(const char* name, const char* help,
           ExitOr (*command)(const Options&)) {
    CLI::App& subcommand = *app_.add_subcommand(name, help);
    const auto options = std::make_shared<Options>();
    AddFlags(Flags(subcommand), *options);
    subcommand.callback(
        [=, this] { chosen_ = [=] { return command(*options); }; });
  }

  CLI::App app_;
  std::function<ExitOr()> chosen_;
};

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) {
  wsfuzz::ExitOr exit;
  try {
    exit = wsfuzz::CommandLine().Run(argc, argv);
  } catch (const std::exception& error) {
    // The standard library reports a failing disk or folder this way.
    exit = wsfuzz::Error(wsfuzz::Printable(error.what()));
  }
  wsfuzz::ClearProgress();
  if (std::ferror(stdout))
    exit = wsfuzz::Error("cannot write to standard output");
  if (!exit.ok()) wsfuzz::Note(exit.status());
  return static_cast<int>(exit.value_or(wsfuzz::Exit::kTrouble));
}
