#ifndef WSFUZZ_FUZZ_TARGETS_LINEUP_H_
#define WSFUZZ_FUZZ_TARGETS_LINEUP_H_

#include <string>

#include "fuzz/endpoints/abilities.h"
#include "fuzz/endpoints/adapter_check.h"
#include "fuzz/scenario/settings.h"
#include "fuzz/waivers/waivers.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

struct Lineup {
  const wsfuzz_endpoint* subject = nullptr;
  // Null if it is not linked or is turned off. It may be the subject.
  const wsfuzz_endpoint* model = nullptr;
  Waivers waivers;
  // Each signature stands between two line ends.
  std::string known;

  bool Waives(const Objection& objection) const;
  bool Knows(const Objection& objection) const;
};

// Chooses as the environment says (environment.h), loading a shared object if
// need be. On failure it prints why and exits with status 2.
Lineup LineupFromEnvironment();

// Exits with status 2 unless the subject serves `target`.
void RequireTarget(const Lineup& lineup, Target target);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_LINEUP_H_
