// Large crash files, made by burying a mutant's reproducer in valid traffic.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BURIAL_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BURIAL_H_

#include <span>
#include <string>
#include <vector>

#include "tools/command/findings/reproducer.h"

namespace wsfuzz {

struct Specimen {
  std::string name;
  Subject subject;
  Programs programs;
  Reproducer reproducer;
};

// The mutants of these names, or all if there is none.
absl::StatusOr<std::vector<Specimen>> LoadSpecimens(
    const std::vector<std::string>& names);

// A whole message or control frame with its reads, or the calls that send one.
using Exchange = std::vector<Step>;

// Random exchanges, of `size` bytes in engine form, for the reproducer's
// settings. None shows a symptom by itself on any of `players`, unless
// nearly all do.
absl::StatusOr<std::vector<Exchange>> HarmlessTraffic(const Specimen& specimen,
                                                      std::span<Player> players,
                                                      size_t size);

Scenario Surrounded(const Scenario& scenario, std::span<const Exchange> before,
                    std::span<const Exchange> after);

struct Burial {
  Scenario scenario;
  std::string_view place;  // Of the reproducer: "middle", "end" or "start".
};

// In the first of those places at which it keeps its signature.
absl::StatusOr<Burial> Bury(const Specimen& specimen, size_t size);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BURIAL_H_
