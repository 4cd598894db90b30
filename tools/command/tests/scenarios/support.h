#ifndef WSFUZZ_TOOLS_COMMAND_TESTS_SCENARIOS_SUPPORT_H_
#define WSFUZZ_TOOLS_COMMAND_TESTS_SCENARIOS_SUPPORT_H_

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {

class ScenarioCommandTest : public CommandTest {
 protected:
  // Few mutants, since each has to be built.
  static constexpr char kRsv3[] = "--impl=mutant:rsv3-unchecked";
  static constexpr char kReason[] = "--impl=mutant:close-reason-unjudged";
  static constexpr char kFragments[] = "--impl=mutant:utf8-judged-per-fragment";

  static std::string EngineForm(std::string_view text) {
    return Cat(
        AsText(EncodeEngineForm(std::get<Scenario>(ReadTextForm(text)))));
  }

  // A text file less its comments.
  static std::string StepsIn(const Path& path) {
    return WriteTextForm(std::get<Scenario>(ReadTextForm(Read(path))));
  }

  static testing::AssertionResult Has(const std::string& text,
                                      std::string_view part) {
    if (text.find(part) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "no `" << part << "` in:\n" << text;
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_TESTS_SCENARIOS_SUPPORT_H_
