#include "tools/command/commands/measuring/commands.h"
#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"
#include "tools/command/support/process.h"

namespace wsfuzz {
namespace {

// Plays each target's inputs, and gives the merged profile.
absl::StatusOr<Path> Profile(const CoverageOptions& options,
                             const Programs& programs, const Path& scratch) {
  const Path profile = scratch / "merged.profdata";
  Launch merge{{"llvm-profdata", "merge", "-o", profile}};
  for (const Target target : TargetsOrAll(options.targets)) {
    const Path seeds = scratch / Name(target);
    const Path raw = scratch / Cat(Name(target), ".profraw");
    std::filesystem::create_directory(seeds);
    if (!options.no_seeds) {
      RETURN_IF_ERROR(StageSeeds(target, seeds).status());
    }
    Launch play{{programs.fuzzer(target), "-runs=0",
                 Cat("-artifact_prefix=", scratch.string(), "/"), seeds},
                {{"LLVM_PROFILE_FILE", raw}}};
    if (options.folder) {
      const Path corpus =
          CampaignFolder::CorpusIn(absolute(*options.folder), target);
      if (exists(corpus)) play.arguments.push_back(corpus);
    }
    RETURN_IF_ERROR(OutputOf(play).status());
    merge.arguments.push_back(raw);
  }
  RETURN_IF_ERROR(OutputOf(merge).status());
  return profile;
}

Json Counts(const std::string& file, const Json& summary) {
  Json counts = {{"file", file}};
  for (const char* kind : {"lines", "branches"}) {
    counts[kind] = {{"covered", summary[kind]["covered"]},
                    {"count", summary[kind]["count"]}};
  }
  return counts;
}

std::string CountsAsText(const Json& files) {
  std::vector<Row> rows = {{"File", "Lines", "Missed", "Branches", "Missed"}};
  for (const Json& file : files) {
    Row& row = rows.emplace_back(Row{file["file"]});
    for (const char* kind : {"lines", "branches"}) {
      const uint64_t count = file[kind]["count"];
      row.push_back(Cat(count));
      row.push_back(Cat(count - file[kind]["covered"].get<uint64_t>()));
    }
  }
  return Table("lrrrr", rows);
}

}  // namespace

ExitOr CoverageCommand(const CoverageOptions& options) {
  if (options.folder && !is_directory(*options.folder / "corpus")) {
    return Error(Shown(*options.folder),
                 " holds no corpus; `run --dir` makes one");
  }
  const std::vector<Target> targets = TargetsOrAll(options.targets);
  std::vector<std::string> fuzzers;
  fuzzers.reserve(targets.size());
  for (const Target target : targets) {
    fuzzers.push_back(Programs().fuzzer(target));
  }
  Programs programs;
  ASSIGN_OR_RETURN(programs.folder, BuildPrograms("coverage", fuzzers));
  const ScratchFolder scratch;
  ASSIGN_OR_RETURN(const Path profile,
                   Profile(options, programs, scratch.path()));

  // Every target holds the same core, so any of them can explain the profile.
  const auto llvm_cov = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "llvm-cov");
    arguments.insert(arguments.end(),
                     {Cat("-instr-profile=", profile.string()),
                      programs.fuzzer(targets[0]), InCheckout("core")});
    return OutputOf({arguments});
  };
  RETURN_IF_ERROR(llvm_cov({"show", "-format=html", "-show-branches=count",
                            Cat("-output-dir=", options.output.string())})
                      .status());
  ASSIGN_OR_RETURN(const std::string exported,
                   llvm_cov({"export", "-summary-only"}));
  const Json data = Json::parse(exported)["data"][0];
  Json files = Json::array();
  for (const Json& file : data["files"]) {
    const Path path = file["filename"].get<std::string>();
    files.push_back(
        Counts(path.lexically_relative(InCheckout("")), file["summary"]));
  }
  files.push_back(Counts("total", data["totals"]));
  Print(options.json ? JsonLine(files)
                     : Cat(CountsAsText(files), "\nLine by line: ",
                           Shown(options.output / "index.html"), "\n"));
  return Exit::kClean;
}

}  // namespace wsfuzz
