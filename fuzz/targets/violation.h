#ifndef WSFUZZ_FUZZ_TARGETS_VIOLATION_H_
#define WSFUZZ_FUZZ_TARGETS_VIOLATION_H_

#include "fuzz/scenario/scenario.h"
#include "fuzz/targets/examine.h"

namespace wsfuzz {

// The finding, then the scenario as text.
std::string Describe(const Scenario& scenario, const Objection& finding);

// What ClusterFuzz files the finding under: one line for each signature.
std::string AssertionText(const Objection& finding);

// Prints the outcome's finding for people and for crash tools, and aborts.
[[noreturn]] void AbortOverViolation(const Scenario& scenario,
                                     const Outcome& outcome);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_VIOLATION_H_
