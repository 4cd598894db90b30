#include "fuzz/targets/violation.h"

#include <cstdio>
#include <cstdlib>

#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {

// ClusterFuzz tells crashes apart by their top frames and drops numbers from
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

std::string Describe(const Scenario& scenario, const Objection& finding) {
  return Cat("\n", finding.Explanation(), "\nScenario:\n",
             Indent(WriteTextForm(scenario), "  "), "\n");
}

void AbortOverViolation(const Scenario& scenario, const Outcome& outcome) {
  const Objection& finding = outcome.verdict.objections()[0];
  std::string report = Describe(scenario, finding);
  if (!outcome.comparison.empty()) {
    report += Cat("Beside the model:\n", outcome.comparison, "\n");
  }
  report += Cat("ASSERTION FAILED: ", PropertyOf(finding.id).name, ": ",
                finding.clause, "\nDEDUP_TOKEN: ", finding.Signature(), "\n");
  std::fputs(report.c_str(), stderr);
  violated::kAborts[static_cast<size_t>(finding.id)]();
  __builtin_unreachable();
}

}  // namespace wsfuzz
