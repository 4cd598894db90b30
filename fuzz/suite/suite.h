// The systematic suite that `check` plays after the seeds. The seeds are
// examples; these cases are the cross products of rules, opcodes and places.

#ifndef WSFUZZ_FUZZ_SUITE_SUITE_H_
#define WSFUZZ_FUZZ_SUITE_SUITE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

struct SuiteCase {
  std::string name;          // Unique, and fit for a file.
  std::optional<Id> breaks;  // The one receiving rule that it breaks, if any.
  Scenario scenario;
};

inline constexpr uint64_t kSuiteLimit = 1000;

// The cases for a connection in `role`. Those about the limit on a message's
// size are laid around `limit`, which is 2 at least.
std::vector<SuiteCase> SystematicSuite(Role role, uint64_t limit = kSuiteLimit);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SUITE_SUITE_H_
