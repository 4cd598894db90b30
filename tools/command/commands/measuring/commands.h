// The subcommands that describe the suite, and measure it.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands/exit.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

struct PropertiesOptions {
  bool json = false;
  bool markdown = false;
};
ExitOr PropertiesCommand(const PropertiesOptions& options);

struct MutantsOptions {
  Implementation impl;
  std::vector<std::string> names;
  std::vector<Target> targets;
  double seconds = 60;
  std::optional<size_t> jobs;
  std::string engine = "libfuzzer";
  bool no_seeds = false;
  bool seeds_only = false;
  uint32_t seed = 1;
  size_t repeats = 1;
  std::string baseline;
  bool list = false;
  bool json = false;
};
ExitOr MutantsCommand(const MutantsOptions& options);

struct CoverageOptions {
  // Not called `impl`, as measuring the core is worth no set-up of the model.
  Implementation measured;
  std::vector<Path> sources;  // None: all.
  std::vector<Target> targets;
  std::optional<Path> folder;
  bool no_seeds = false;
  Path output = "coverage";
  bool json = false;
};
ExitOr CoverageCommand(const CoverageOptions& options);

struct BenchOptions {
  std::vector<std::string> workloads;
  std::optional<double> seconds;
  bool json = false;
};
ExitOr BenchCommand(const BenchOptions& options);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_MEASURING_COMMANDS_H_
