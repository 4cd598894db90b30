#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

absl::Status ImportFile(const Path& path, const ImportOptions& options) {
  ASSIGN_OR_RETURN(const std::string wire, ReadFile(path));
  if (wire.size() > kTextFormBound) {
    return InputError(Shown(path), ": a scenario holds ", kTextFormBound >> 20,
                      " MiB at most");
  }
  Scenario scenario{.steps = {WireBytes{Data(AsBytes(wire))}, Read{}}};
  Aim(scenario, ConnectionTarget(options.role));
  // Frames count their longest header against the bounds, which raw bytes do
  // not.
  const uint64_t bound =
      options.form == Form::kText ? kTextFormBound : kEngineFormBound;
  if (Scenario lifted = Lift(scenario); ExpandedSize(lifted) <= bound) {
    scenario = std::move(lifted);
  }
  // Named by content, so that equal names from two folders cannot collide.
  const Path output =
      options.output / Cat(Name(options.role), "-", Digest(wire),
                           options.form == Form::kText ? ".ws" : "");
  absl::Status written =
      WriteScenarioFile(output, options.form, scenario,
                        Cat("Imported from ", Shown(path.filename()), "."));
  if (written.ok()) return written;
  return InputError(Shown(path), ": ", View(written.message()));
}

}  // namespace

ExitOr ImportCommand(const ImportOptions& options) {
  const std::vector<Path> paths = InputFiles(options.inputs);
  size_t imported = 0;
  for (const Path& path : paths) {
    const absl::Status status = ImportFile(path, options);
    if (!status.ok()) Note(status);
    imported += status.ok() ? 1U : 0U;
  }
  Print(Cat("Imported ", imported, " of ", Count(paths.size(), "file"),
            " into ", Shown(options.output), ".\n"));
  return imported == paths.size() && imported > 0 ? Exit::kClean
                                                  : Exit::kTrouble;
}

}  // namespace wsfuzz
