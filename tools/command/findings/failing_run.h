// The harness plays variants of each scenario too. A reproducer has to be the
// run that failed, or it would show nothing outside wsfuzz.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_FAILING_RUN_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_FAILING_RUN_H_

#include "tools/command/findings/reproducer.h"

namespace wsfuzz {

struct FailingRun {
  Scenario scenario;
  // The request that shows the finding only if a scenario itself has it.
  RequestKind kind = RequestKind::kVerdict;
};

absl::StatusOr<FailingRun> FindFailingRun(Player& player,
                                          const Reproducer& original);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_FAILING_RUN_H_
