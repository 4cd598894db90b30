// The core's mutants, judged with a library's freedoms. Build the target
// `mutants` first.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/mutator/mutator.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// Faults of the core that are freedoms of any other library.
constexpr std::string_view kLawfulMutants[] = {
    "close-reply-always-1000",       // Any valid code may answer.
    "close-unanswered-mid-message",  // The message may be finished first.
    "code-5000-accepted",            // These codes may be taken or refused.
    "later-codes-refused",
    "eof-reported-when-closed",       // Nothing is delivered or sent.
    "failure-sends-no-close",         // It may drop the transport.
    "ping-unanswered-while-closing",  // It may stop after its own Close.
    "good-prefix-not-streamed",       // Only whole messages count.
    "key-spent-without-room",         // It chooses its keys.
    "limit-sees-lower-half",          // Such a frame does not end.
    "signed-length"};

// A library does not say which rule it failed a frame for, and is judged by
// what it does. So these show under another name than their own ID.
const std::map<std::string, std::string> kNamedOtherwise = {
    {"close-needs-reply-to-close", "found S-04 "},
    {"control-resets-utf8", "found C-01 "},
    {"empty-close-leaves-open", "found X-05 "},
    {"empty-fragment-sent-final", "found X-06 "},
    {"empty-middle-fragment-refused", "found M-01 "},
    {"message-outlives-last-fragment", "found M-01 "},
    {"pong-between-fragments-refused", "found C-06 "},
    // These corrupt memory once their faulty frame is whole.
    {"control-of-126-accepted", "heap-buffer-overflow"},
    {"reserved-control-opcode-accepted", "a negative size"}};

[[noreturn]] void ExitWith(const std::string& finding) {
  std::fputs(Cat("found ", finding, "\n").c_str(), stderr);
  std::_Exit(1);
}

wsfuzz_endpoint MutantAsLibrary(const std::string& name) {
  setenv(environment::kImplementation,
         Cat(WSFUZZ_MUTANT_LIBRARIES, "/mutant_", name, ".so").c_str(),
         /*replace=*/1);
  wsfuzz_endpoint mutant = static_cast<const InProcessExecutor&>(
                               *ConfigurationFromEnvironment().impl)
                               .table();
  unsetenv(environment::kImplementation);
  mutant.traits = WSFUZZ_TRAIT_NO_HEAP | WSFUZZ_TRAIT_CHECKS_STATE |
                  WSFUZZ_TRAIT_CHECKS_ARGUMENTS | WSFUZZ_TRAIT_REPORTS_STATE;
  return mutant;
}

// A witness often stops inside the faulty frame, where a library may still
// wait. So it is also played with more bytes behind it, and then mutated.
std::string FindingNear(const wsfuzz_endpoint& mutant, Scenario witness) {
  const Target target = witness.settings.target;
  std::vector<Bytes> inputs = {EncodeEngineForm(witness)};
  witness.steps.emplace_back(WireBytes{Data(Bytes(70000))});
  inputs.push_back(EncodeEngineForm(witness));
  Random random(1);
  while (inputs.size() < 400) {
    inputs.push_back(Mutate(inputs[0], target, 4096, random, nullptr));
  }
  for (const Bytes& input : inputs) {
    const Verdict verdict =
        Examine(ConfigurationOf(mutant), DecodeEngineForm(input, target))
            .verdict;
    if (!verdict.clean()) return verdict.violations()[0].Signature();
  }
  return "";
}

TEST(MutantsAsLibraries, AreCaughtUnlessALibraryMayDoSo) {
  size_t played = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(WSFUZZ_MUTANT_SOURCES)) {
    const std::string id = file.path().parent_path().filename();
    if (file.path().extension() != ".ws" || !FindId(id)) continue;
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    const auto witness = std::get<Scenario>(ReadTextForm(text.str()));
    if (!RowOf(witness.settings.target).has_connection()) continue;

    const std::string name = file.path().stem();
    const wsfuzz_endpoint mutant = MutantAsLibrary(name);
    if (std::count(std::begin(kLawfulMutants), std::end(kLawfulMutants),
                   name)) {
      EXPECT_EQ(FindingNear(mutant, witness), "") << name;
    } else {
      const auto other = kNamedOtherwise.find(name);
      EXPECT_DEATH(ExitWith(FindingNear(mutant, witness)),
                   other == kNamedOtherwise.end() ? Cat("found ", id, " ")
                                                  : other->second)
          << name;
    }
    ++played;
  }
  EXPECT_GT(played, 60U);
}

}  // namespace
}  // namespace wsfuzz
