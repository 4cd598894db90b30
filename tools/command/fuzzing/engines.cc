#include "tools/command/fuzzing/worker_pool.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {
namespace {

// Only 100,000 frames in one input come near it.
constexpr absl::Duration kPatienceWithTheCore = absl::Seconds(2);

}  // namespace

absl::StatusOr<std::vector<FuzzerBuild>> BuildFuzzers(
    const std::vector<Implementation>& impls,
    const std::vector<Target>& targets, const std::string& engines) {
  std::vector<FuzzerBuild> builds(impls.size(), {.plan = {{}, targets}});
  if (engines != "libfuzzer") {
    ASSIGN_OR_RETURN(const auto built,
                     BuildImplementations(impls, targets, Engine::kAfl));
    ASSIGN_OR_RETURN(const Path folder,
                     BuildPrograms("command", {"wsfuzz_afl_mutator"}));
    for (size_t i = 0; i < builds.size(); ++i) {
      builds[i].plan.engines[Engine::kAfl] = built[i];
      builds[i].plan.afl_mutator = folder / "wsfuzz_afl_mutator.so";
    }
  }
  const bool uses_libfuzzer = engines != "afl";
  ASSIGN_OR_RETURN(const auto built,
                   BuildImplementations(
                       impls, uses_libfuzzer ? targets : std::vector<Target>(),
                       Engine::kLibFuzzer));
  for (size_t i = 0; i < builds.size(); ++i) {
    builds[i].for_player = built[i];
    builds[i].plan.patience =
        IsCore(impls[i].name) ? kPatienceWithTheCore : kHangTime;
    // The fuzzer only waits for the relay, which times the program itself.
    if (built[i].relay) builds[i].plan.patience = absl::InfiniteDuration();
    if (uses_libfuzzer) builds[i].plan.engines[Engine::kLibFuzzer] = built[i];
  }
  return builds;
}

void SetForFuzzers(PoolPlan& plan, const char* name, std::string_view value) {
  for (auto& [engine, programs] : plan.engines) {
    programs.environment[name] = value;
  }
}

}  // namespace wsfuzz
