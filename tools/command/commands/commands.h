// The subcommands. main.cc fills in their options; docs/command.md explains
// them.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMANDS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/findings/scenario_file.h"
#include "tools/command/subject/subject.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

// The exit status. Of several, the highest counts.
enum class Exit { kClean = 0, kFinding = 1, kTrouble = 2 };
using ExitOr = absl::StatusOr<Exit>;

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

struct PropertiesOptions {
  bool json = false;
  bool markdown = false;
};
ExitOr PropertiesCommand(const PropertiesOptions& options);

struct MutantsOptions {
  Subject subject;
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

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_COMMANDS_H_
