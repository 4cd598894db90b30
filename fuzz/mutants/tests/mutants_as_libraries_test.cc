// The core's mutants, judged with a library's freedoms.

#include <gmock/gmock.h>

#include <map>

#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/mutants/tests/library_mutants.h"
#include "fuzz/mutator/generate.h"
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
    "good-prefix-not-streamed",       // Only whole messages count.
    "head-at-limit-refused",          // Any limit of 4 KiB or more will do.
    "key-ignores-nonce",              // It chooses its keys.
    "key-spent-without-room",         // It chooses its keys.
    "last-offer-chosen",              // It may decline any offer.
    "limit-binds-compressed-frames",  // It may bound that size too.
    "limit-sees-lower-half",          // Such a frame does not end.
    "long-head-never-refused",        // A large head is owed no answer.
    "signed-length"};

// Each signature, with the shortest scenario that showed it. The scenarios are
// near the witness, and as many again are fresh ones for every target.
std::map<std::string, std::string> FindingsOf(const LibraryMutant& mutant) {
  const size_t runs = mutant.witness.settings.compresses() ? 16
                      : IsOfHandshakeCode(mutant)          ? 40
                                                           : 120;
  std::vector<Scenario> scenarios =
      ScenariosNear(mutant.witness, RunsToMake(runs));
  // A library that misses the end of a closing handshake shows it only later.
  scenarios.push_back(
      std::get<Scenario>(ReadTextForm("send close\nrecv close\nrecv ping")));
  Random random(1);
  for (size_t i = scenarios.size(); i > 0; --i) {
    scenarios.push_back(
        mutant.witness.settings.compresses()
            ? GenerateCompressed(static_cast<Target>(i % 2), random)
        : IsOfHandshakeCode(mutant)
            ? GenerateWithHandshake(static_cast<Target>(i % 2), random)
            : GenerateScenario(static_cast<Target>(i % 3), random));
  }
  std::map<std::string, std::string> findings;
  const Configuration config = ConfigurationOf(mutant.table);
  for (const Scenario& scenario : scenarios) {
    const Verdict verdict = Examine(config, scenario).verdict;
    for (const Violation& violation : verdict.violations()) {
      const std::string text =
          WriteTextForm(scenario) + violation.Explanation();
      std::string& shortest = findings[violation.Signature()];
      if (shortest.empty() || text.size() < shortest.size()) shortest = text;
    }
  }
  return findings;
}

TEST(MutantsAsLibraries, EachGivesFewFindingsAndOnlyUnderItsOwnIds) {
  size_t caught = 0;
  size_t with_one_finding = 0;
  for (const LibraryMutant& mutant : LibraryMutants()) {
    if (Crashes(mutant)) {
      EXPECT_DEATH(FindingsOf(mutant), "heap-buffer-overflow|a negative size");
      continue;
    }
    const auto findings = FindingsOf(mutant);
    EXPECT_EQ(findings.empty(),
              std::count(std::begin(kLawfulMutants), std::end(kLawfulMutants),
                         mutant.name) > 0)
        << mutant.name << testing::PrintToString(findings);
    for (const auto& [signature, scenario] : findings) {
      EXPECT_THAT(mutant.expected_ids,
                  testing::Contains(signature.substr(0, signature.find(' '))))
          << mutant.name << "\n"
          << scenario;
    }
    caught += !findings.empty();
    with_one_finding += findings.size() == 1;
  }
  EXPECT_GT(caught, 50U);
  EXPECT_GT(2 * with_one_finding, caught);
}

}  // namespace
}  // namespace wsfuzz
