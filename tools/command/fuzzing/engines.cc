#include "tools/command/fuzzing/engines.h"

#include "tools/command/subject/checkout.h"
#include "tools/command/subject/implementation.h"
#include "tools/command/subject/player.h"

namespace wsfuzz {
namespace {

// Only 100,000 frames in one input come near it.
constexpr absl::Duration kPatienceWithTheCore = absl::Seconds(2);

}  // namespace

absl::StatusOr<std::vector<Outfit>> BuildOutfits(
    const std::vector<Subject>& subjects, const std::vector<Target>& targets,
    const std::string& engines) {
  std::vector<Outfit> outfits(subjects.size(), {.plan = {.targets = targets}});
  if (engines != "libfuzzer") {
    ASSIGN_OR_RETURN(const auto built,
                     BuildSubjects(subjects, targets, Engine::kAfl));
    ASSIGN_OR_RETURN(const Path folder,
                     BuildPrograms("command", {"wsfuzz_afl_mutator"}));
    for (size_t i = 0; i < outfits.size(); ++i) {
      outfits[i].plan.engines[Engine::kAfl] = built[i];
      outfits[i].plan.afl_mutator = folder / "wsfuzz_afl_mutator.so";
    }
  }
  const bool uses_libfuzzer = engines != "afl";
  ASSIGN_OR_RETURN(
      const auto built,
      BuildSubjects(subjects, uses_libfuzzer ? targets : std::vector<Target>(),
                    Engine::kLibFuzzer));
  for (size_t i = 0; i < outfits.size(); ++i) {
    outfits[i].for_player = built[i];
    outfits[i].plan.patience = IsOtherLibrary(subjects[i].implementation)
                                   ? kHangTime
                                   : kPatienceWithTheCore;
    if (uses_libfuzzer) outfits[i].plan.engines[Engine::kLibFuzzer] = built[i];
  }
  return outfits;
}

void SetForFuzzers(FleetPlan& plan, const char* name, std::string_view value) {
  for (auto& [engine, programs] : plan.engines) {
    programs.environment[name] = value;
  }
}

}  // namespace wsfuzz
