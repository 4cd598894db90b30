#include <cstdlib>

#include "tools/command/fuzzing/job.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {

Launch LibFuzzerLaunch(const JobPlan& plan) {
  // A folder's name must not be taken for a flag.
  const auto absolute = [](const Path& path) {
    return std::filesystem::absolute(path).string();
  };
  Launch launch{{
      plan.programs.fuzzer(plan.target),
      Cat("-seed=", plan.seed),
      Cat("-max_len=", kLongestInput),
      Cat("-timeout=", absl::ToInt64Seconds(6 * kHangTime)),
      Cat("-rss_limit_mb=", kMostMegabytes),
      Cat("-artifact_prefix=", absolute(plan.folder / kArtifactFolder), "/"),
      // The harness looks for them (leak_watch.h).
      "-detect_leaks=0",
      // Its bookkeeping would take a third of the time.
      "-entropic=0",
      "-print_funcs=0",
      Cat("-verbosity=", plan.tells_coverage),
  }};
  if (plan.uses_dictionary) {
    launch.arguments.push_back(
        Cat("-dict=", InCheckout("dictionaries").string(), "/",
            Name(plan.target), ".dict"));
  }
  if (plan.runs) {
    launch.arguments.push_back(Cat("-runs=", *plan.runs));
    // Reading the corpus again goes by the clock, which no run can repeat.
    launch.arguments.emplace_back("-reload=0");
  }
  // It deletes an input before it writes the smaller one that replaces it, so
  // the folder that it writes to is not the corpus.
  launch.arguments.push_back(absolute(plan.fresh));
  launch.arguments.push_back(absolute(plan.inputs));
  SetSanitizerOptions(launch.environment,
                      {.is_fuzzer = true, .finds_leaks = plan.finds_leaks});
  return launch;
}

std::vector<Find> LibFuzzerFinds(const JobPlan& plan) {
  std::vector<Find> finds;
  for (const Path& file : FilesBelow(plan.folder / kArtifactFolder)) {
    const std::string name = file.filename();
    if (name.starts_with("slow-unit-")) continue;
    finds.push_back(
        {plan.target, file, plan.log(), name.starts_with("timeout-")});
  }
  return finds;
}

void ReadLibFuzzerLine(const std::string& line, LogNews& news) {
  constexpr std::string_view kFeatures = " ft: ";
  const size_t at = line.find(kFeatures);
  if (!line.starts_with('#') || at == std::string::npos) return;
  // Until it has played its starting inputs, the count says nothing of them.
  if (news.coverage > 0 || line.find("\tINITED") != std::string::npos) {
    news.coverage = std::strtoull(&line[at + kFeatures.size()], nullptr, 10);
  }
}

}  // namespace wsfuzz
