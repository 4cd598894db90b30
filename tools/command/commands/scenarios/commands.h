// The subcommands that work on scenario files.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/implementation/player.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

// What the subcommands that play files have in common.
struct PlayOptions {
  Implementation impl;
  FileHints hints;
  double timeout = absl::ToDoubleSeconds(kHangTime);
  bool json = false;

  Player MakePlayer(const Programs& programs) const {
    return Player(programs, absl::Seconds(timeout));
  }
};

// What those that also minimize have in common.
struct ShrinkOptions : PlayOptions {
  double seconds = absl::ToDoubleSeconds(kMinimizeBudget);  // For each finding.

  MinimizeLimits limits() const { return {.budget = absl::Seconds(seconds)}; }
};

struct ReplayOptions : PlayOptions {
  std::vector<Path> inputs;
  bool bug_report = false;
};
ExitOr ReplayCommand(const ReplayOptions& options);

struct MinimizeOptions : ShrinkOptions {
  Path input;
  Path output;
};
ExitOr MinimizeCommand(const MinimizeOptions& options);

struct TriageOptions : ShrinkOptions {
  std::vector<std::string> implementations;  // If empty, that of `impl`.
  std::vector<Path> inputs;
  Path output = "triage";
  std::optional<size_t> jobs;
};
ExitOr TriageCommand(const TriageOptions& options);

struct RegressOptions : ShrinkOptions {
  Path input;
  Path seeds;  // Empty: the implementation's RegressionFolder().
  bool gtest = false;
};
ExitOr RegressCommand(const RegressOptions& options);

struct ConvertOptions {
  FileHints hints;
  Path input;
  Path output;
};
ExitOr ConvertCommand(const ConvertOptions& options);

struct ImportOptions {
  std::vector<Path> inputs;
  Path output;
  std::optional<Role> role;  // Of raw frames. Other files tell their own.
  bool raw = false;
  bool no_handshake = false;
  Form form = Form::kText;
};
ExitOr ImportCommand(const ImportOptions& options);

// The keys "handshake", "state", "events", "sent" and "violations" of `replay
// --json`. They are the server's for a pair, whose client's are under "client".
Json ExaminationAsJson(const Examination& examination);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_SCENARIOS_COMMANDS_H_
