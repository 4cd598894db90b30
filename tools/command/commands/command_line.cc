#include "tools/command/commands/command_line.h"

#include "tools/command/support/console.h"

namespace wsfuzz {

CommandLine::CommandLine()
    : app_("Coverage-guided fuzzing for WebSocket (RFC 6455).", "wsfuzz") {
  app_.require_subcommand(0, 1);
  app_.set_version_flag("--version", WSFUZZ_VERSION);
  app_.footer(
      "Exit status: 0 nothing found, 1 a finding, 2 a wrong call or a "
      "failure.");
  AddFuzzingCommands(*this);
  AddScenarioCommands(*this);
  AddLibraryCommands(*this);
  AddMeasuringCommands(*this);
}

ExitOr CommandLine::Run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? Exit::kClean : Exit::kTrouble;
  }
  if (chosen_) return chosen_();
  Note(app_.help());
  return Exit::kTrouble;
}

}  // namespace wsfuzz
