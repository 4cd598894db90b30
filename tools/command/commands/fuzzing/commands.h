// The subcommands that fuzz and keep campaigns.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/fuzzing/judgement.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

inline constexpr char kDefaultFolder[] = ".wsfuzz";

struct RunOptions {
  static constexpr bool kFuzzes = true;
  Implementation impl;
  std::vector<Target> targets;
  std::optional<double> seconds;
  std::optional<uint64_t> runs;
  std::optional<size_t> jobs;
  std::string engine = "libfuzzer";
  Path folder = kDefaultFolder;
  bool no_seeds = false;
  std::optional<uint32_t> seed;
  std::optional<KernelPath> kernels;
  std::vector<Path> corpora;
  bool keep_going = false;
  FailOn fail_on = FailOn::kAny;
  std::optional<Path> junit;
  bool json = false;
};
ExitOr RunCommand(const RunOptions& options);

struct PruneOptions {
  static constexpr bool kFuzzes = true;
  Implementation impl;
  std::vector<Target> targets;
  Path folder = kDefaultFolder;
  std::optional<Path> seeds;
  bool json = false;
};
ExitOr PruneCommand(const PruneOptions& options);

struct ReportOptions {
  Path folder = kDefaultFolder;
  Path output = "wsfuzz-report.html";
};
ExitOr ReportCommand(const ReportOptions& options);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_
