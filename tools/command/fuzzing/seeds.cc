#include "tools/command/fuzzing/seeds.h"

#include <algorithm>

#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/subject/checkout.h"

namespace wsfuzz {

std::vector<Path> SeedFiles(Target target) {
  std::vector<Target> lenders = {Target::kServer, Target::kClient,
                                 Target::kDecoder};
  if (std::count(lenders.begin(), lenders.end(), target) == 0) {
    lenders = {target};
  }
  std::vector<Path> folders;
  folders.reserve(lenders.size());
  for (const Target lender : lenders) {
    folders.push_back(InCheckout("seeds") / Name(lender));
  }
  return InputFiles(folders);
}

absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder) {
  std::filesystem::create_directories(folder);
  const std::vector<Path> seeds = SeedFiles(target);
  for (const Path& seed : seeds) {
    RETURN_IF_ERROR(StageInput({seed}, target, folder).status());
  }
  return seeds.size();
}

}  // namespace wsfuzz
