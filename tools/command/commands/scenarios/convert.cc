#include "tools/command/commands/scenarios/commands.h"

namespace wsfuzz {

ExitOr ConvertCommand(const ConvertOptions& options) {
  ASSIGN_OR_RETURN(const ScenarioFile file,
                   ScenarioFile::Read(options.input, options.hints));
  RETURN_IF_ERROR(RefuseToOverwrite(options.input, options.output));
  RETURN_IF_ERROR(WriteScenarioFile(
      options.output, FormByEnding(options.output), file.scenario()));
  return Exit::kClean;
}

}  // namespace wsfuzz
