#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_

#include <string>

#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/history.h"
#include "tools/command/report/plot.h"

namespace wsfuzz {

// A campaign as one HTML page, with a part for each implementation and build.
// It has no script and loads nothing.
absl::StatusOr<std::string> ReportPage(const CampaignFolder& folder);

// Coverage for each engine that told it, then speed. The runs are laid end to
// end, so the time between them does not show.
std::vector<Plot> HistoryPlots(const std::vector<RunRecord>& runs);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_
