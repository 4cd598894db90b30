#include "tools/command/commands/measuring/line_profile.h"

#include <regex>

#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/implementation/player.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

std::vector<Path> InputsToMeasure(const CoverageOptions& options,
                                  Target target) {
  std::vector<Path> inputs;
  if (options.folder) {
    inputs = CorpusFiles(CampaignFolder::CorpusIn(*options.folder, target));
  }
  if (!options.no_seeds) {
    const std::vector<Path> seeds = SeedFiles(target);
    inputs.insert(inputs.end(), seeds.begin(), seeds.end());
  }
  return inputs;
}

absl::Status PlayInputs(const CoverageOptions& options, Player player) {
  ASSIGN_OR_RETURN(const Result abilities, player.Abilities());
  ASSIGN_OR_RETURN(const std::vector<Target> targets,
                   ServedTargets(options.targets, abilities));
  size_t played = 0;
  size_t cut_short = 0;
  absl::Duration hang_time = kHangTime;
  for (const Target target : targets) {
    for (const Path& input : InputsToMeasure(options, target)) {
      ASSIGN_OR_RETURN(const ScenarioFile file,
                       ScenarioFile::Read(input, {FormByEnding(input)}));
      ASSIGN_OR_RETURN(
          const Examination examination,
          player.Examine(file.For(target), RequestKind::kVerdict, hang_time));
      ++played;
      if (!examination.has_ended_player()) continue;
      ++cut_short;
      if (examination.crash->id == kTimeoutId) hang_time = kKnownHangTime;
    }
  }
  if (played == 0) {
    return Error("there is no input to play; --dir adds a corpus");
  }
  Note(Cat("Played ", Count(played, "input"),
           cut_short == 0
               ? ""
               : Cat(", of which ", cut_short, " crashed, leaked or hung"),
           "."));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> LineProfile::Ask(
    std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "llvm-cov");
  arguments.insert(arguments.end(),
                   {"-ignore-filename-regex=/wsfuzz/endpoint\\.h$",
                    Cat("-instr-profile=", counts.string()), code});
  // llvm-cov's own list of sources misses a file that was compiled as ../a.c.
  static const std::regex kSpecial(R"([\\^$.|?*+()[\]{}])");
  for (const std::string& file : left_out) {
    arguments.push_back(Cat("-ignore-filename-regex=^",
                            std::regex_replace(file, kSpecial, R"(\$&)"), "$"));
  }
  return OutputOf({arguments});
}

absl::StatusOr<Json> LineProfile::Summary() const {
  ASSIGN_OR_RETURN(const std::string exported,
                   Ask({"export", "-summary-only"}));
  return Json::parse(exported)["data"][0];
}

absl::StatusOr<LineProfile> RecordLines(const CoverageOptions& options,
                                        const Path& scratch) {
  if (options.folder && !is_directory(*options.folder / "corpus")) {
    return Error(Shown(*options.folder),
                 " holds no corpus; `run --dir` makes one");
  }
  Implementation impl = options.measured;
  if (IsOtherLibrary(impl.name)) RETURN_IF_ERROR(SettleModel(impl));
  ASSIGN_OR_RETURN(Programs programs, BuildForCoverage(impl));
  // %c keeps the file up to date, and with %m each new player adds to it.
  programs.environment["LLVM_PROFILE_FILE"] = scratch / "raw/%m%c.profraw";
  RETURN_IF_ERROR(PlayInputs(options, Player(programs)));

  const LineProfile profile{programs.code_under_test(), scratch / "profdata"};
  if (FilesBelow(scratch / "raw").empty()) {
    return Error(Shown(profile.code),
                 " recorded no line. libraries.md gives the flags it needs");
  }
  RETURN_IF_ERROR(OutputOf({{"llvm-profdata", "merge", "-o", profile.counts,
                             scratch / "raw"}})
                      .status());
  return profile;
}

}  // namespace wsfuzz
