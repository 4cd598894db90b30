// Dropping the inputs that add no coverage to smaller ones. The choice is made
// aside, in work/, and nothing is dropped until it is complete. So however
// pruning ends, all that it would have kept is there.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_PRUNING_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_PRUNING_H_

#include <set>
#include <string>

#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

struct PruneCounts {
  size_t before = 0;
  size_t after = 0;
};

// `programs` are libFuzzer's. An input that ends the fuzzer is kept, and so are
// those whose staged names are in `unplayable`. After Ctrl-C, all are.
absl::StatusOr<PruneCounts> PruneCorpus(
    const CampaignFolder& folder, Target target, const Programs& programs,
    const std::set<std::string>& unplayable = {});

// Whether the corpus has grown enough since it was last pruned.
bool IsPruningDue(const CampaignFolder& folder, Target target);

// Leaves in `seeds`/TARGET, as corpus-*.ws, those of the corpus and of the
// earlier corpus-*.ws that add coverage to its other files. It touches no
// other.
absl::StatusOr<PruneCounts> RefreshSeeds(const CampaignFolder& folder,
                                         Target target,
                                         const Programs& programs,
                                         const Path& seeds);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_PRUNING_H_
