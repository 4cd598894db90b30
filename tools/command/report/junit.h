// A run's verdicts as JUnit XML: a test case for each property, one for all
// other findings, and one for the run itself.

#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_JUNIT_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_JUNIT_H_

#include <string>

#include "tools/command/fuzzing/summary.h"

namespace wsfuzz {

std::string SummaryAsJunit(const Summary& summary);

// What a CI system is to find if the run never ends, in place of an old result.
std::string UnfinishedRunAsJunit();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_JUNIT_H_
