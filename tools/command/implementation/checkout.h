// Where the command finds its data and its programs.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CHECKOUT_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CHECKOUT_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/command/support/files.h"

namespace wsfuzz {

// Whether the command runs from anywhere but the folder it was built in. It
// then uses only what is installed beside it, and builds nothing.
bool IsInstalled();

// A file or folder of the source tree, such as "seeds", or its installed copy.
Path InCheckout(const Path& relative);

// Installs what the CMake preset needs and builds these of its targets, if they
// are missing or stale. Gives the folder that holds the preset's programs.
// An installed command only looks them up, and fails if one is not there.
absl::StatusOr<Path> BuildPrograms(std::string_view preset,
                                   const std::vector<std::string>& targets);

// Sets up Lean and builds the model. False if this machine cannot. An installed
// command builds nothing, and gives true.
absl::StatusOr<bool> BuildModel();

// How to call this command, for lines that are meant to be pasted.
std::string CommandName();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_CHECKOUT_H_
