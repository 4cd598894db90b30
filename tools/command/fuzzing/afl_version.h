// What depends on the version of AFL++.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_AFL_VERSION_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_AFL_VERSION_H_

#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

// Adds those options that the afl-fuzz on PATH can use with this fuzz target.
// Its folder tells which AFL++ it was built with (tools/cmake/flags.cmake).
absl::Status AddOptionsOfAflVersion(const Path& fuzzer, Launch& launch);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_AFL_VERSION_H_
