#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_

#include <vector>

#include "fuzz/scenario/settings.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

// The target's seeds. The server, the client and the decoder share theirs.
std::vector<Path> SeedFiles(Target target);

// Puts them into `folder` in engine form, and counts them.
absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_
