#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_

#include <string>

#include "tools/command/fuzzing/campaign_folder.h"

namespace wsfuzz {

// A campaign as one HTML page, with a part for each implementation and build.
// It has no script and loads nothing.
absl::StatusOr<std::string> ReportPage(const CampaignFolder& folder);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_PAGE_H_
