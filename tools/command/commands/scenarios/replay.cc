#include <algorithm>

#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/findings/bug_report.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

std::string NotPlayedAsText(const std::vector<NotPlayed>& steps) {
  constexpr size_t kMostShown = 20;
  std::string text;
  for (size_t i = 0; i < std::min(steps.size(), kMostShown); ++i) {
    text += Cat("Not played: `", steps[i].step, "`: ", steps[i].reason, ".\n");
  }
  if (steps.size() <= kMostShown) return text;
  return Cat(text,
             "Not played: ", Count(steps.size() - kMostShown, "more step"),
             ".\n");
}

std::string VerdictAsText(const Examination& examination) {
  const std::vector<CrashSignature> faults = examination.Faults();
  if (faults.empty()) return "No violation.\n";
  const Result& result = examination.result;
  std::string text = examination.report;
  if (!result.comparison.empty()) {
    text += Cat("Beside the model:\n", Indent(result.comparison, "  "));
  }
  for (const CrashSignature& fault : faults) {
    text +=
        Cat(fault.is_waived ? "Waived: " : "Violation: ", fault.explanation);
  }
  for (size_t i = 1; i < result.violations.size(); ++i) {
    if (result.violations[i].level == RequirementLevel::kExact) {
      text += Cat("  also: ", result.violations[i].Signature(), "\n");
    }
  }
  return text;
}

ExitOr ReplayFile(const InputFile& input, const ReplayOptions& options,
                  Player& player, size_t& excused) {
  const Path& path = input.path;
  ASSIGN_OR_RETURN(const ScenarioFile file,
                   ScenarioFile::Read(input, options.hints));
  // On the wrong target a crash file looks clean.
  std::optional<Reproducer> found;
  if (file.targets().size() > 1) {
    ASSIGN_OR_RETURN(found, Reproduce(player, file));
  }
  const Scenario scenario = found ? found->scenario : file.scenario();
  const absl::StatusOr<Examination> played =
      player.Examine(scenario, RequestKind::kEverything);
  if (absl::IsUnimplemented(played.status()) ||
      absl::IsFailedPrecondition(played.status())) {
    return InputError(Shown(path), ": ", View(played.status().message()));
  }
  RETURN_IF_ERROR(played.status());
  const Examination& examination = *played;
  const std::string_view target = Name(scenario.settings.target);
  std::string reports;
  if (options.bug_report) {
    ASSIGN_OR_RETURN(const Result abilities, player.Abilities());
    for (const CrashSignature& fault : examination.Faults()) {
      const Scenario failing =
          examination.VariantFor(fault.signature).value_or(scenario);
      reports += BugReport(abilities.name, {failing, fault}) + "\n";
    }
  }
  if (options.json) {
    Json json = ExaminationAsJson(examination);
    json["file"] = path.string();
    json["form"] = Name(file.form());
    json["target"] = target;
    if (options.bug_report) json["bug_report"] = reports;
    Print(JsonLine(json));
  } else if (options.bug_report) {
    Print(reports);
  } else {
    Print(Cat(Shown(path), ": ", Name(file.form()), " form, target ", target,
              "\n", examination.result.timeline,
              NotPlayedAsText(examination.result.not_played),
              VerdictAsText(examination), "\n"));
  }
  const std::optional<CrashSignature>& crash = examination.crash;
  if (crash && crash->Counts(options.impl.strict)) return Exit::kFinding;
  if (!examination.Faults().empty()) ++excused;
  return Exit::kClean;
}

}  // namespace

ExitOr ReplayCommand(const ReplayOptions& options) {
  std::vector<InputFile> files;
  for (const Path& input : options.inputs) {
    const std::vector<InputFile> found = GatherInputs(input);
    if (found.empty()) Note(Error("there is no scenario in ", Shown(input)));
    files.insert(files.end(), found.begin(), found.end());
  }
  if (files.empty()) return Exit::kTrouble;
  ASSIGN_OR_RETURN(const Programs programs, BuildImplementation(options.impl));
  Player player = options.MakePlayer(programs);
  std::map<Exit, size_t> counts;
  size_t excused = 0;
  for (const InputFile& file : files) {
    ExitOr exit = ReplayFile(file, options, player, excused);
    if (!exit.ok() && !absl::IsInvalidArgument(exit.status())) return exit;
    if (!exit.ok()) Note(exit.status());
    ++counts[exit.value_or(Exit::kTrouble)];
  }
  const Exit worst = counts.rbegin()->first;
  if (!options.json && counts[Exit::kTrouble] < files.size()) {
    const std::string summary =
        Cat("Played ", Count(files.size() - counts[Exit::kTrouble], "scenario"),
            " on ", options.impl.Describe(), ": ", counts[Exit::kFinding],
            " with a violation",
            excused == 0
                ? ""
                : Cat(", and ", excused, " with only waived or strict ones"),
            ".");
    options.bug_report ? Note(summary) : Print(summary + "\n");
  }
  return worst;
}

}  // namespace wsfuzz
