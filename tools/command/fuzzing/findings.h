// From an input that a fuzzer stopped on to what is wrong with it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_

#include <functional>
#include <optional>
#include <vector>

#include "tools/command/findings/reproducer.h"
#include "tools/command/fuzzing/worker_pool.h"

namespace wsfuzz {

struct Finding {
  Reproducer reproducer;
  bool is_flaky = false;  // It did not show again.
  // If it depends on state: what the same process must play first.
  std::vector<Scenario> earlier;
};

struct Confirmation {
  std::optional<KernelPath> forced_kernels;
  absl::Duration hang_time = kHangTime;
  // Of several faults, the fuzzer stopped on one that it was not told to pass.
  std::function<bool(std::string_view signature)> is_known =
      [](std::string_view) { return false; };
};

// What a find shows when played again in a fresh process, alone or else after
// the inputs that preceded it. If nothing, what was seen of its fuzzer.
absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                const Confirmation& how = {});

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_H_
