// The files that a user names: alone, in folders, or in zip archives.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_INPUT_FILE_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_INPUT_FILE_H_

#include <memory>
#include <string>
#include <vector>

#include "tools/command/support/files.h"

namespace wsfuzz {

// A file on disk, or a member of a zip.
struct InputFile {
  Path path;  // A member's is the zip's, and then its own.
  // Set unless it is to be read from `path`. An error names the file.
  std::shared_ptr<const absl::StatusOr<std::string>> contents;
  // It lay in a folder or a zip, under a name such as README or fuzz-0.log.
  bool is_bookkeeping = false;

  absl::StatusOr<std::string> Read(size_t most_bytes = kLargestFile) const;
};

enum class Wanted {
  kInputs,  // Not what the engines and we keep beside them, such as a README.
  kFinds,   // Nor AFL++'s queue.
  kEverything,
};

// `path` itself, or the files below it, with each zip replaced by its members.
// A zip that cannot be unpacked stays, and reading it gives the cause.
std::vector<InputFile> GatherInputs(const Path& path,
                                    Wanted wanted = Wanted::kInputs);

// Less the bookkeeping, and with no zip unpacked.
std::vector<Path> InputsBelow(const Path& folder);

bool IsBookkeeping(const Path& file);
bool IsAflOutput(const Path& folder);
// Such a name can end as that of the input that it came from.
bool HasAflName(const Path& file);
// As libFuzzer, AFL++, ClusterFuzz and a campaign name their inputs.
bool HasEngineName(const Path& file);

// In lower case, with its dot.
std::string EndingOf(const Path& path);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_INPUT_FILE_H_
