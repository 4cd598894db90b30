#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_

#include "fuzz/scenario/settings.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

// Writes the target's seeds into `folder` in engine form, and counts them. The
// server, the client and the decoder share theirs.
absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_SEEDS_H_
