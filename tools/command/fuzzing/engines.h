#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_ENGINES_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_ENGINES_H_

#include <string>
#include <vector>

#include "tools/command/fuzzing/fleet.h"

namespace wsfuzz {

// A plan with its targets and engines filled in, and the player to go with it.
struct Outfit {
  FleetPlan plan;
  Programs for_player;
};

// Builds what it takes to fuzz each subject with `engines`, which is
// "libfuzzer", "afl" or "both".
absl::StatusOr<std::vector<Outfit>> BuildOutfits(
    const std::vector<Subject>& subjects, const std::vector<Target>& targets,
    const std::string& engines);

// Sets a variable of fuzz/targets/environment.h for every engine.
void SetForFuzzers(FleetPlan& plan, const char* name, std::string_view value);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_ENGINES_H_
