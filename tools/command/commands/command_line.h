// The subcommands, which docs/command.md explains.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_

#include <functional>
#include <memory>

#include "tools/command/commands/exit.h"
#include "tools/command/commands/flags.h"

namespace wsfuzz {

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
      chosen_ = [=]() -> ExitOr {
        if constexpr (requires { options->impl; }) {
          RETURN_IF_ERROR(SettleModel(options->impl));
        }
        return command(*options);
      };
    });
  }

  ExitOr Run(int argc, char** argv);

 private:
  CLI::App app_;
  std::function<ExitOr()> chosen_;
};

void AddFuzzingCommands(CommandLine& command_line);
void AddScenarioCommands(CommandLine& command_line);
void AddLibraryCommands(CommandLine& command_line);
void AddMeasuringCommands(CommandLine& command_line);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMAND_LINE_H_
