// The sanitizers' options that bear on a verdict or a signature are ours to
// set. They follow the user's own, so all the others stay as the user has them.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_SANITIZER_OPTIONS_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_SANITIZER_OPTIONS_H_

#include <cstdint>

#include "tools/command/support/process.h"

namespace wsfuzz {

// The limit on a process's memory, and on one allocation.
inline constexpr uint64_t kMostMegabytes = 2560;

struct SanitizerUse {
  // A fuzzer need only stop, since the player explains what it finds. So it
  // keeps short stacks of allocations, and freed memory for a few inputs only.
  bool is_fuzzer = false;
  bool finds_leaks = true;
  bool symbolizes = false;
  bool aborts = false;  // AFL++ knows a crash by its signal.
  uint64_t most_allocated_megabytes = kMostMegabytes;
};

void SetSanitizerOptions(Environment& environment, const SanitizerUse& use);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_SANITIZER_OPTIONS_H_
