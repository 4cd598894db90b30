#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_BUG_REPORT_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_BUG_REPORT_H_

#include <string>
#include <string_view>

#include "tools/command/findings/reproducer.h"

namespace wsfuzz {

// A finding for the bug tracker of `library`, whose readers need not know
// wsfuzz: the input, what happened, and what the RFC asks. It is Markdown that
// reads as plain text, with all that the library said in indented blocks.
std::string BugReport(std::string_view library, const Reproducer& reproducer);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_BUG_REPORT_H_
