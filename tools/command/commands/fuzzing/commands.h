// The subcommands that fuzz and keep campaigns.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/subject/subject.h"

namespace wsfuzz {

struct RunOptions {
  Subject subject;
  std::vector<Target> targets;
  std::optional<double> seconds;
  std::optional<uint64_t> runs;
  std::optional<size_t> jobs;
  std::string engine = "libfuzzer";
  Path folder = ".wsfuzz";
  bool no_seeds = false;
  std::optional<uint32_t> seed;
  std::optional<KernelPath> kernels;
  bool json = false;
};
ExitOr RunCommand(const RunOptions& options);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_FUZZING_COMMANDS_H_
