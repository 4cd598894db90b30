// The subcommands, which docs/command.md explains.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_

#include <functional>
#include <memory>

#include "tools/command/commands/exit.h"
#include "tools/command/commands/flags.h"

namespace wsfuzz {

// What follows `--spawn --`. Unset without that flag.
using SpawnedCommand = std::optional<std::vector<std::string>>;

class CommandLine {
 public:
  CommandLine();

  template <typename Options>
  void Add(const char* name, const char* help,
           void (*add_flags)(Flags, Options&),
           ExitOr (*command)(const Options&)) {
    CLI::App& subcommand = *app_.add_subcommand(name, help);
    const auto options = std::make_shared<Options>();
    add_flags(Flags(subcommand), *options);
    subcommand.callback([=, this] {
      const SpawnedCommand spawned = spawned_command_;
      chosen_ = [=]() -> ExitOr {
        if constexpr (requires { options->impl; }) {
          std::vector<std::string> names;
          if constexpr (requires { options->implementations; }) {
            names = options->implementations;
          }
          RETURN_IF_ERROR(Complete(
              options->impl, names, spawned, requires { Options::kFuzzes; }));
        }
        return command(*options);
      };
    });
  }

  ExitOr Run(int argc, char** argv);

 private:
  // `names` are those of a subcommand that takes --impl several times. A
  // running program needs the model only for a subcommand that `fuzzes`.
  static absl::Status Complete(Implementation& impl,
                               std::vector<std::string> names,
                               const SpawnedCommand& spawned, bool fuzzes);

  CLI::App app_;
  std::function<ExitOr()> chosen_;
  SpawnedCommand spawned_command_;
};

void AddFuzzingCommands(CommandLine& command_line);
void AddScenarioCommands(CommandLine& command_line);
void AddLibraryCommands(CommandLine& command_line);
void AddMeasuringCommands(CommandLine& command_line);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_
