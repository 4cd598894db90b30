// Short spellings of scenarios and bytes, for all the harness's tests.

#ifndef WSFUZZ_FUZZ_SCENARIO_TESTS_SUPPORT_H_
#define WSFUZZ_FUZZ_SCENARIO_TESTS_SUPPORT_H_

#include <ostream>
#include <string_view>
#include <vector>

#include "fuzz/base/random.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// From the text form, with `;` for a line break. A mistake fails the test.
Scenario ScenarioOf(std::string_view text);

// From a row of hex runs and strings, as in the text form.
Data DataFrom(std::string_view row);
Bytes BytesOf(std::string_view row);

std::vector<std::string_view> Split(std::string_view text, char separator);

// Rich in the bytes that either form treats specially.
Bytes AwkwardBytes(Random& random, size_t most);

// Aimed and within the engine form's bound, with every field drawn freely.
Scenario ArbitraryScenario(Random& random);

void PrintTo(const Scenario& scenario, std::ostream* out);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_TESTS_SUPPORT_H_
