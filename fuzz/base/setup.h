// Files and errors for the programs that are built with a fuzzer's flags. They
// use the C library, as MemorySanitizer cannot see into the system's C++ one.

#ifndef WSFUZZ_FUZZ_BASE_SETUP_H_
#define WSFUZZ_FUZZ_BASE_SETUP_H_

#include <string>
#include <string_view>

namespace wsfuzz {

// Prints the cause and exits with status 2, which is no finding.
[[noreturn]] void ExitOverSetup(std::string_view cause);
// The same, with the cause in errno.
[[noreturn]] void ExitOverFile(std::string_view path);

std::string ContentsOrExit(const char* path);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_SETUP_H_
