// How inputs get from a corpus to the engines, and back. No engine writes to a
// corpus itself.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_CORPUS_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_CORPUS_H_

#include <map>
#include <string>
#include <vector>

#include "fuzz/scenario/settings.h"
#include "tools/command/findings/input_file.h"

namespace wsfuzz {

using InputsByTarget = std::map<Target, std::vector<InputFile>>;

// The inputs in a campaign's corpus folder. A README or the like that somebody
// left there is passed over, with a warning.
std::vector<Path> CorpusFiles(const Path& corpus);

// Names each by its contents.
absl::Status MoveIntoCorpus(const std::vector<Path>& files, const Path& corpus);

// The name of an input among the staged ones: that of the part of it which an
// engine reads, and would save as a find.
std::string StagedName(std::string_view input);

// Makes `file`, of either form, one of the inputs in `folder`. Gives its name.
absl::StatusOr<std::string> StageInput(const InputFile& file, Target target,
                                       const Path& folder);

// The inputs of other people's corpora: those in `folders`, which may be zips,
// and any in the campaign's folder that bear ClusterFuzz's names. An input goes
// to the target that its path names, or else to all.
absl::StatusOr<InputsByTarget> BorrowInputs(std::vector<Path> folders,
                                            const Path& campaign);

// The committed seeds of the target, and of those that share theirs with it.
std::vector<Path> SeedFiles(Target target);

// Puts them into `folder` in engine form, and counts them.
absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_CORPUS_H_
