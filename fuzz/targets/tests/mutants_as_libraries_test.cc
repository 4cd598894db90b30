// The core's mutants, judged with a library's freedoms. CTest runs this apart
// from the rest, once the target `mutants` is built.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/targets/environment.h"
#include "fuzz/targets/examine.h"

namespace wsfuzz {
namespace {

TEST(MutantsAsLibraries, AreCaughtForEveryPropertyOfAConnection) {
  std::map<std::string, int> caught;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(WSFUZZ_MUTANT_SOURCES)) {
    const std::string id = file.path().parent_path().filename();
    if (file.path().extension() != ".ws" || !FindId(id)) continue;
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    const auto scenario = std::get<Scenario>(ReadTextForm(text.str()));
    if (scenario.settings.target > Target::kPair) continue;

    const std::string name = file.path().stem();
    setenv(environment::kImplementation,
           Cat(WSFUZZ_MUTANT_LIBRARIES, "/mutant_", name, ".so").c_str(),
           /*replace=*/1);
    wsfuzz_endpoint mutant = *LineupFromEnvironment().subject;
    unsetenv(environment::kImplementation);
    mutant.traits = WSFUZZ_TRAIT_NO_HEAP | WSFUZZ_TRAIT_CHECKS_STATE |
                    WSFUZZ_TRAIT_CHECKS_ARGUMENTS | WSFUZZ_TRAIT_REPORTS_STATE;
    const Verdict verdict = Examine({&mutant}, scenario).verdict;
    caught[id] += verdict.clean() ? 0 : 1;
    std::puts(
        Cat(id, " ", name, ": ",
            verdict.clean() ? "allowed" : verdict.objections()[0].Signature())
            .c_str());
  }
  EXPECT_GT(caught.size(), 30U);
  for (const auto& [id, count] : caught) EXPECT_GT(count, 0) << id;
}

}  // namespace
}  // namespace wsfuzz
