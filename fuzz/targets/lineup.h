#ifndef WSFUZZ_FUZZ_TARGETS_LINEUP_H_
#define WSFUZZ_FUZZ_TARGETS_LINEUP_H_

#include "fuzz/scenario/settings.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

struct Lineup {
  const wsfuzz_endpoint* subject = nullptr;
  // Null if it is not linked or is turned off. It may be the subject.
  const wsfuzz_endpoint* model = nullptr;
};

// Chooses as the environment says (environment.h), loading a shared object if
// need be. On failure it prints why and exits with status 2.
Lineup LineupFromEnvironment();

// Whether the endpoint has the optional entries that `target` needs.
bool Serves(const wsfuzz_endpoint& endpoint, Target target);

[[noreturn]] void ExitOverSetup(std::string_view cause);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_LINEUP_H_
