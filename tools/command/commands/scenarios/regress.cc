#include "absl/strings/str_split.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/findings/gtest_case.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

struct Regression {
  std::string title;  // Its signature, or failing that the file's name.
  std::string comments;
  Scenario scenario;
  std::optional<CrashSignature> crash;  // If it still shows one.
};

// A text is kept as it is, with what it says of itself. A crash file is
// minimized. Either may be of a fault that is mended already.
absl::StatusOr<Regression> MakeRegression(const RegressOptions& options,
                                          const ScenarioFile& file,
                                          Player& player) {
  ASSIGN_OR_RETURN(std::optional<Reproducer> shown, Reproduce(player, file));
  if (!shown && file.targets().size() > 1) {
    return DoesNotReproduce(options.input, file, options.impl);
  }
  if (shown && file.form() == Form::kEngine) {
    CatchInterrupts();
    ASSIGN_OR_RETURN(shown,
                     MinimizeReproducer(player, *shown, options.limits()));
  }
  Regression regression{.title = Shown(options.input.stem()),
                        .scenario = shown ? shown->scenario : file.scenario()};
  for (const absl::string_view piece :
       absl::StrSplit(file.comments(), '\n', absl::SkipEmpty())) {
    const std::string line = Printable(View(piece));
    if (line.starts_with(kSignatureLabel)) {
      regression.title = line.substr(kSignatureLabel.size());
    } else if (!line.starts_with(kReplayLabel)) {  // It names the old place.
      regression.comments += line + '\n';
    }
  }
  if (shown) {
    regression.crash = shown->crash;
    regression.title = shown->crash.signature;
    if (regression.comments.empty()) {
      regression.comments = shown->crash.explanation;
    }
  }
  regression.comments += Cat(kSignatureLabel, regression.title, "\n");
  return regression;
}

struct Place {
  Path path;
  bool is_new = true;
};

// Two faults can share a signature, so a name that is taken gets a number.
Place PlaceFor(const Regression& regression, const Path& seeds) {
  const Path folder = seeds / Name(regression.scenario.settings.target);
  for (size_t number = 1;; ++number) {
    const Path path = folder / Cat("regression-", SlugOf(regression.title),
                                   number == 1 ? "" : Cat("-", number), ".ws");
    if (!std::filesystem::exists(path)) return {path};
    const absl::StatusOr<ScenarioFile> there = ScenarioFile::Read(path);
    if (there.ok() && there->scenario() == regression.scenario) {
      return {path, /*is_new=*/false};
    }
  }
}

absl::StatusOr<std::string> GtestCaseFor(const Regression& regression,
                                         const RegressOptions& options,
                                         Player& accused) {
  Implementation right = options.impl;
  right.name = right.WhyNoModel().empty() ? "model" : "core";
  ASSIGN_OR_RETURN(const Programs programs, BuildImplementation(right));
  Player reference(programs);
  if (regression.crash) {
    RETURN_IF_ERROR(
        CheckGtestCaseCanFail(regression.scenario, reference, accused));
  }
  return GtestCase(regression.scenario, regression.title, regression.comments,
                   reference);
}

}  // namespace

ExitOr RegressCommand(const RegressOptions& options) {
  ASSIGN_OR_RETURN(const ScenarioFile file,
                   ScenarioFile::Read(options.input, options.hints));
  if (!FitsEngineForm(file.scenario())) {
    return InputError(Shown(options.input), ": a seed holds ",
                      kLargeInputBound >> 20, " MiB of expanded data in ",
                      kMostLargeInputPieces,
                      " frames and reads at most; minimize it first");
  }
  ASSIGN_OR_RETURN(const Programs programs, BuildImplementation(options.impl));
  Player player = options.MakePlayer(programs);
  ASSIGN_OR_RETURN(const Regression regression,
                   MakeRegression(options, file, player));
  std::string gtest;
  if (options.gtest) {
    ASSIGN_OR_RETURN(gtest, GtestCaseFor(regression, options, player));
  }
  const Place place = PlaceFor(
      regression, options.seeds.empty() ? RegressionFolder(options.impl.name)
                                        : options.seeds);
  if (place.is_new) {
    RETURN_IF_ERROR(WriteScenarioFile(
        place.path, Form::kText, regression.scenario, regression.comments));
  }
  const std::string summary = Cat(
      place.is_new ? "Stored as " : "Stored already, as ", Shown(place.path),
      ".\nIt ", regression.crash ? "still fails" : "passes", " on ",
      options.impl.Describe(), ".");
  if (options.json) {
    Json json = {{"seed", place.path.string()},
                 {"new", place.is_new},
                 {"reproduces", regression.crash.has_value()}};
    if (options.gtest) json["gtest"] = gtest;
    Print(JsonLine(json));
  } else if (options.gtest) {
    Note(summary);
    Print(gtest);
  } else {
    Print(summary + '\n');
  }
  return Exit::kClean;
}

}  // namespace wsfuzz
