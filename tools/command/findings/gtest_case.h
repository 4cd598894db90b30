// A scenario as a GoogleTest source that needs only the core's public headers.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_CASE_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_CASE_H_

#include <string>
#include <string_view>

#include "tools/command/implementation/player.h"

namespace wsfuzz {

// The case demands the outcome that `reference` gives, which must be clean. It
// has a namespace of its own, so several can share a file.
absl::StatusOr<std::string> GtestCase(const Scenario& scenario,
                                      std::string_view title,
                                      std::string_view comments,
                                      Player& reference);

// Fails if what `accused` does wrong is nothing that the case looks at.
absl::Status CheckGtestCaseCanFail(const Scenario& scenario, Player& reference,
                                   Player& accused);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_CASE_H_
