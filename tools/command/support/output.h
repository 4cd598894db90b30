// Reading what a program prints.

#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_OUTPUT_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_OUTPUT_H_

#include <string>

#include "tools/command/support/process.h"

namespace wsfuzz {

// Runs a program to its end, and gives its standard output. It fails, and shows
// the program's standard error, if the exit status is above `highest_status`.
absl::StatusOr<std::string> OutputOf(Launch launch, int highest_status = 0);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_OUTPUT_H_
