// A run is a row of rounds, each a new fleet. Between two, the corpus is
// pruned, the engines get each other's discoveries and the targets' shares are
// set anew. No fuzzer lives long enough to grow.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_

#include <optional>

#include "tools/command/fuzzing/fleet.h"
#include "tools/command/fuzzing/history.h"
#include "tools/command/fuzzing/ledger.h"

namespace wsfuzz {

struct CampaignPlan {
  FleetPlan fleet;  // Its time and runs are those of all rounds together.
  bool passes_known = false;
  bool passes_new = false;
  std::optional<Programs> pruner;  // None: the corpus is not pruned.
};

// Gives the sum of the rounds. Whatever went wrong is its `failure`.
FleetReport RunCampaign(const CampaignPlan& plan, const CampaignFolder& folder,
                        Ledger& ledger, HistoryWriter& history);

// Counts `round` as idle for each target to which it added nothing.
void CountIdleRounds(const FleetReport& earlier, const FleetReport& round,
                     std::map<Target, int>& idle_rounds);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_
