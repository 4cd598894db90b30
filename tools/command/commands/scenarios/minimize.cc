#include "fuzz/scenario/text_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

ExitOr MinimizeCommand(const MinimizeOptions& options) {
  ASSIGN_OR_RETURN(const ScenarioFile file,
                   ScenarioFile::Read(options.input, options.hints));
  RETURN_IF_ERROR(RefuseToOverwrite(options.input, options.output));
  ASSIGN_OR_RETURN(const Programs programs, BuildImplementation(options.impl));
  Player player = options.MakePlayer(programs);
  ASSIGN_OR_RETURN(const std::optional<Reproducer> original,
                   Reproduce(player, file));
  if (!original) return DoesNotReproduce(options.input, file, options.impl);

  CatchInterrupts();
  ASSIGN_OR_RETURN(const MinimizedReproducer smallest,
                   MinimizeReproducer(player, *original, options.limits()));
  RETURN_IF_ERROR(WriteReproducer(options.output, smallest, options.impl,
                                  FormByEnding(options.output)));
  const Scenario& scenario = smallest.scenario;
  const CrashSignature& crash = smallest.crash;
  if (options.json) {
    Print(JsonLine({{"id", crash.id},
                    {"signature", crash.signature},
                    {"target", Name(scenario.settings.target)},
                    {"wire_bytes", WireBytesOf(scenario)},
                    {"steps", CountSteps(scenario)},
                    {"minimal", smallest.is_minimal},
                    {"reproducer", options.output.string()}}));
  } else {
    Print(Cat(crash.explanation, "\n", Indent(WriteTextForm(scenario), "    "),
              "\nFrom ", Grouped(WireBytesOf(original->scenario)),
              " bytes on the wire to ", Grouped(WireBytesOf(scenario)), ", in ",
              Count(CountSteps(scenario), "step"), ".\n  Show it:  ",
              CommandLineOf("replay", options.impl.Flags(), options.output),
              "\n  Keep it:  ",
              CommandLineOf("regress", options.impl.Flags(), options.output),
              "\n"));
  }
  return Exit::kClean;
}

}  // namespace wsfuzz
