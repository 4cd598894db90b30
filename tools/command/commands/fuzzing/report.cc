#include "tools/command/commands/fuzzing/commands.h"
#include "tools/command/report/page.h"
#include "tools/command/support/console.h"

namespace wsfuzz {

ExitOr ReportCommand(const ReportOptions& options) {
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Inspect(options.folder));
  ASSIGN_OR_RETURN(const std::string page, ReportPage(folder));
  RETURN_IF_ERROR(WriteFile(options.output, page));
  Note(Cat("Wrote ", Shown(options.output), "."));
  return Exit::kClean;
}

}  // namespace wsfuzz
