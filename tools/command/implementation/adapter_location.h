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

absl::StatusOr<AdapterLocation> LocateAdapter(const Implementation& impl,
                                              Engine engine);

// Whether it names a bundled peer or a user's adapter.
bool IsOtherLibrary(const std::string& name);

// One spelling for each, so that `build/x/` and `./build/x` share findings.
std::string UsualSpelling(const std::string& name);

// Whether both name a user's adapter, and the same one.
bool IsSameAdapter(const std::string& name, const std::string& other);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_ADAPTER_LOCATION_H_
