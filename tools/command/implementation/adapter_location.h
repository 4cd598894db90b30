// What the value of --impl stands for.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_ADAPTER_LOCATION_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_ADAPTER_LOCATION_H_

#include <string>

#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

struct AdapterLocation {
  std::string build_target;  // Empty if there is nothing to build.
  // Its shared object, from the folder of the programs. Empty if it is in them.
  Path library;
};

// An adapter has a shared object for each engine, named for it, and this one.
inline constexpr std::string_view kCoverageModule = "coverage";

absl::StatusOr<AdapterLocation> LocateAdapter(const Implementation& impl,
                                              std::string_view module);

// The folder in which findings are kept as tests. For a user's adapter it lies
// in the user's project.
Path RegressionFolder(const std::string& name);

// Whether it names a bundled peer, a user's adapter or a running program.
bool IsOtherLibrary(const std::string& name);

// Whether it names the core or one of the core's mutants.
bool IsCore(const std::string& name);

// One spelling for each, so that `build/x/` and `./build/x` share findings.
std::string UsualSpelling(const std::string& name);

// Whether both name a user's adapter, and the same one.
bool IsSameAdapter(const std::string& name, const std::string& other);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_ADAPTER_LOCATION_H_
