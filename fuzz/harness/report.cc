#include "fuzz/harness/report.h"

#include <cstdio>
#include <cstdlib>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {

// Crash tools tell crashes apart by their top frames and drop numbers from
// them, so each property aborts from a function named in its own words.
namespace violated {

#define WSFUZZ_PROPERTY(enumerator, words, ...) \
  [[noreturn, gnu::noinline]] static void words() { std::abort(); }
#include "catalogue_rows.inc"
WSFUZZ_PROPERTY(kDiff, Equals_the_model)
#undef WSFUZZ_PROPERTY

constexpr std::array<void (*)(), kProperties.size()> kAborts = {
#define WSFUZZ_PROPERTY(enumerator, words, ...) words,
#include "catalogue_rows.inc"
#undef WSFUZZ_PROPERTY
    Equals_the_model};

}  // namespace violated

std::string Describe(const Scenario& scenario, const Violation& finding) {
  return Cat(
      "\n", finding.Explanation(),
      finding.variant ? "\nScenario, a variant of the input:\n"
                      : "\nScenario:\n",
      Indent(WriteTextForm(finding.variant ? Lift(finding.variant->script)
                                           : scenario),
             "  "),
      "\n");
}

// ClusterFuzz merges crashes that read alike, unless they say "FuzzerHash=".
// It blanks numbers and keeps 80 characters, so the hash is letters, and first.
std::string AssertionText(const Violation& finding) {
  uint64_t hash = StableHash(AsBytes(finding.Signature()));
  std::string letters;
  for (; letters.size() < 8; hash /= 26) {
    letters += static_cast<char>('a' + hash % 26);
  }
  return Cat("FuzzerHash=", letters, " ", PropertyOf(finding.id).name, ": ",
             finding.clause);
}

void AbortOverViolation(const Scenario& scenario, const Outcome& outcome) {
  const Violation& finding = outcome.verdict.violations()[0];
  std::string report = Describe(scenario, finding);
  if (!outcome.comparison.empty()) {
    report += Cat("Beside the model:\n", outcome.comparison, "\n");
  }
  report += Cat("ASSERTION FAILED: ", AssertionText(finding),
                "\nDEDUP_TOKEN: ", finding.Signature(), "\n");
  std::fputs(report.c_str(), stderr);
  violated::kAborts[static_cast<size_t>(finding.id)]();
  __builtin_unreachable();
}

}  // namespace wsfuzz
