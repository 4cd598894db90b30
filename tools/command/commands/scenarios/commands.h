// The subcommands that work on scenario files.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/subject/subject.h"

namespace wsfuzz {

struct ReplayOptions {
  Subject subject;
  FileHints hints;
  std::vector<Path> inputs;
  bool json = false;
};
ExitOr ReplayCommand(const ReplayOptions& options);

struct MinimizeOptions {
  Subject subject;
  FileHints hints;
  Path input;
  Path output;
  bool json = false;
};
ExitOr MinimizeCommand(const MinimizeOptions& options);

struct TriageOptions {
  Subject subject;
  FileHints hints;
  std::vector<Path> inputs;
  Path output = "triage";
  std::optional<size_t> jobs;
  bool json = false;
};
ExitOr TriageCommand(const TriageOptions& options);

struct ConvertOptions {
  FileHints hints;
  Path input;
  Path output;
};
ExitOr ConvertCommand(const ConvertOptions& options);

struct ImportOptions {
  std::vector<Path> inputs;
  Path output;
  Role role = Role::kServer;
  Form form = Form::kText;
};
ExitOr ImportCommand(const ImportOptions& options);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_
