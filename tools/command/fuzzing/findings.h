// Turns the inputs that fuzzers stopped on into findings in a campaign folder.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "tools/command/findings/reproducer.h"
#include "tools/command/fuzzing/fleet.h"

namespace wsfuzz {

struct Finding {
  Reproducer reproducer;
  // "new"; "known" if the folder had it; "flaky" if it did not show again.
  std::string_view status;
  Path reproducer_path;
  Path original_path;
};

// What a find shows when played again, or else what its fuzzer's log says.
absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                std::optional<KernelPath> forced_kernels = {});

// Confirms, minimizes and stores one find for each signature.
absl::StatusOr<std::vector<Finding>> RecordFindings(
    Player& player, const Subject& subject, const CampaignFolder& folder,
    const std::vector<Find>& finds, std::optional<KernelPath> forced_kernels);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_
