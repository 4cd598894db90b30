#ifndef WSFUZZ_FUZZ_HARNESS_REPORT_H_
#define WSFUZZ_FUZZ_HARNESS_REPORT_H_

#include "fuzz/harness/examine.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The finding, then as text the scenario or the variant of it that shows it.
std::string Describe(const Scenario& scenario, const Violation& finding);

// What ClusterFuzz files the finding under: one line for each signature.
std::string AssertionText(const Violation& finding);

// Prints the outcome's finding for people and for crash tools, and aborts.
[[noreturn]] void AbortOverViolation(const Scenario& scenario,
                                     const Outcome& outcome);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_REPORT_H_
