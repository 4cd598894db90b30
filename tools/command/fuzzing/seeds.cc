#include "tools/command/fuzzing/seeds.h"

#include <algorithm>

#include "fuzz/scenario/engine_form.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/subject/checkout.h"

namespace wsfuzz {

absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder) {
  std::vector<Target> lenders = {Target::kServer, Target::kClient,
                                 Target::kDecoder};
  if (std::count(lenders.begin(), lenders.end(), target) == 0) {
    lenders = {target};
  }
  size_t count = 0;
  for (const Target lender : lenders) {
    for (const Path& path : InputFiles({InCheckout("seeds") / Name(lender)})) {
      ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(path));
      Scenario scenario = file.scenario();
      Aim(scenario, target);
      // A regression may be longer than a fuzzer's inputs get.
      Truncate(scenario, kEngineFormBound);
      RETURN_IF_ERROR(WriteScenarioFile(folder / Cat("seed-", ++count),
                                        Form::kEngine, scenario));
    }
  }
  return count;
}

}  // namespace wsfuzz
