// A run is a series of rounds, each with a new worker pool. Between two, the
// corpus is pruned, the engines get each other's discoveries and the targets'
// shares are set anew. No fuzzer lives long enough to grow.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_

#include <optional>

#include "tools/command/fuzzing/findings_store.h"
#include "tools/command/fuzzing/history.h"
#include "tools/command/fuzzing/worker_pool.h"

namespace wsfuzz {

struct CampaignPlan {
  PoolPlan pool;  // Its time and runs are those of all rounds together.
  bool passes_known = false;
  bool passes_new = false;
  std::optional<Programs> pruner;  // None: the corpus is not pruned.
};

// Gives the sum of the rounds. Whatever went wrong is its `failure`.
PoolReport RunCampaign(const CampaignPlan& plan, const CampaignFolder& folder,
                       FindingsStore& store, HistoryWriter& history);

// Counts `round` as idle for each target to which it added nothing.
void CountIdleRounds(const PoolReport& earlier, const PoolReport& round,
                     std::map<Target, int>& idle_rounds);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_H_
