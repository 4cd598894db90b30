// From an input that shows a finding to a few lines that read as a bug report.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_REPRODUCER_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_REPRODUCER_H_

#include <functional>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "fuzz/scenario/scenario.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {

struct Reproducer {
  Scenario scenario;
  CrashSignature crash;  // Of that very scenario.
};

// The file's scenario for the first of its targets that shows a finding. Of
// several faults, the one that its comments name, or else the first.
absl::StatusOr<std::optional<Reproducer>> Reproduce(Player& player,
                                                    const ScenarioFile& file);

// The same for one target.
absl::StatusOr<std::optional<Reproducer>> Reproduce(Player& player,
                                                    const ScenarioFile& file,
                                                    Target target);

// The error for a file that shows no finding, which says what was tried.
absl::Status DoesNotReproduce(const Path& path, const ScenarioFile& file,
                              const Implementation& impl);

inline constexpr absl::Duration kMinimizeBudget = absl::Minutes(2);

struct MinimizeLimits {
  absl::Duration budget = kMinimizeBudget;  // Of wall time.
  // Polled often, on the calling thread. May be null.
  std::function<bool()> is_cancelled;
  bool shows_progress = true;  // If not, nothing is printed.
};

struct MinimizedReproducer : Reproducer {
  // False if the budget, a cancellation or a signal stopped the minimizer,
  // or if its result did not show the finding a second time.
  bool is_minimal = true;
};

// The smallest scenario with the same signature, or the smallest so far once
// `limits` or Interrupted() say to stop. Any thread may call it with a player
// of its own.
absl::StatusOr<MinimizedReproducer> MinimizeReproducer(
    Player& player, const Reproducer& original,
    const MinimizeLimits& limits = {});

// Writes it under comments that explain it and say how to replay it.
// `earlier` is the folder of scenarios to play first, if it needs any.
absl::Status WriteReproducer(const Path& path, const Reproducer& reproducer,
                             const Implementation& impl,
                             Form form = Form::kText, const Path& earlier = {});

// How two of those comments begin.
inline constexpr std::string_view kSignatureLabel = "Signature: ";
inline constexpr std::string_view kReplayLabel = "Replay:    ";

// A command to paste. `flags` are Implementation::Flags(), and `hints` are
// flags about the file.
std::string CommandLineOf(std::string_view subcommand, std::string_view flags,
                          const Path& path, const Path& earlier = {},
                          std::string_view hints = "");

// The bytes that the scenario has the endpoint receive. For a pair, the payload
// bytes that its calls send.
uint64_t WireBytesOf(const Scenario& scenario);

// Its reads and calls. Putting bytes on the wire is no step of the endpoint.
size_t CountSteps(const Scenario& scenario);

// A file name for a signature.
std::string SlugOf(std::string_view signature);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_REPRODUCER_H_
