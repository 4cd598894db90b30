// The form of a scenario that people read and write (docs/scenarios.md).

#ifndef WSFUZZ_FUZZ_SCENARIO_TEXT_FORM_H_
#define WSFUZZ_FUZZ_SCENARIO_TEXT_FORM_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

inline constexpr uint64_t kTextFormBound = 64 << 20;

struct TextMistake {
  size_t line = 0;  // From 1.
  std::string cause;
};

// An aimed scenario, or the first mistake. Nothing is expanded.
std::variant<Scenario, TextMistake> ReadTextForm(std::string_view text);

// Reading the result gives an aimed scenario back. It is printable ASCII.
std::string WriteTextForm(const Scenario& scenario);
// One line of it, without its end.
std::string WriteStep(const Step& step, Target target);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_TEXT_FORM_H_
