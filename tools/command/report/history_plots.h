#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_HISTORY_PLOTS_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_HISTORY_PLOTS_H_

#include <vector>

#include "tools/command/fuzzing/history.h"
#include "tools/command/report/plot.h"

namespace wsfuzz {

// Coverage for each engine that told it, then speed. The runs are laid end to
// end, so the time between them does not show.
std::vector<Plot> HistoryPlots(const std::vector<RunRecord>& runs);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_HISTORY_PLOTS_H_
