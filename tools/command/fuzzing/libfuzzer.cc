#include "tools/command/fuzzing/job.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/subject/player.h"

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
      Cat("-timeout=", absl::ToInt64Seconds(2 * kHangTime)),
      "-rss_limit_mb=2560",
      Cat("-artifact_prefix=", absolute(plan.folder / kArtifactFolder), "/"),
      // Its bookkeeping took a third of the time, and found nothing sooner.
      "-entropic=0",
      "-print_funcs=0",
      "-verbosity=0",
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
  launch.arguments.push_back(absolute(plan.corpus));
  launch.arguments.push_back(absolute(plan.seeds));
  AddSanitizerOptions(launch.environment, kSanitizerOptionsForSpeed);
  return launch;
}

}  // namespace wsfuzz
