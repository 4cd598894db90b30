#include "tools/command/fuzzing/pruning.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/implementation/player.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kGrownSeedPrefix = "corpus-";

struct Candidate {
  enum class Worth { kUnknown, kAddsCoverage, kAddsNothing };

  Path file;
  Worth worth = Worth::kUnknown;
};

std::vector<Candidate> SmallestFirst(const std::vector<Path>& files) {
  std::set<std::pair<uintmax_t, Path>> sorted;
  for (const Path& file : files) {
    sorted.emplace(std::filesystem::file_size(file), file);
  }
  std::vector<Candidate> candidates;
  candidates.reserve(sorted.size());
  for (const auto& [size, file] : sorted) candidates.push_back({file});
  return candidates;
}

// libFuzzer appends to the list of inputs, for each one: "STARTED i size" and,
// if it survives, "FT i features..." and "COV i edges...". Gives the number of
// inputs started.
size_t ReadMergeControl(const Path& path,
                        const std::vector<Candidate*>& played) {
  std::ifstream control(path);
  std::set<uint64_t> features;
  size_t started = 0;
  size_t features_before = 0;
  for (std::string line; std::getline(control, line);) {
    std::istringstream words(line);
    std::string marker;
    size_t index = 0;
    if (!(words >> marker >> index) || index >= played.size()) continue;
    if (marker == "STARTED") {
      started = index + 1;
      features_before = features.size();
    } else if (marker == "FT") {
      for (uint64_t feature = 0; words >> feature;) features.insert(feature);
    } else if (marker == "COV") {
      played[index]->worth = features.size() > features_before
                                 ? Candidate::Worth::kAddsCoverage
                                 : Candidate::Worth::kAddsNothing;
    }
  }
  return started;
}

// Says of each what it adds to those before it. This is the inner step of
// libFuzzer's -merge, whose outer step would pass our paths through a shell.
absl::Status Appraise(std::vector<Candidate>& candidates,
                      const CampaignFolder& folder, Target target,
                      const Programs& programs,
                      const std::set<std::string>& unplayable) {
  const Path scratch = folder.work() / "pruning";
  std::filesystem::remove_all(scratch);
  std::filesystem::create_directories(scratch);
  std::vector<Candidate*> played;
  std::string names;
  for (Candidate& candidate : candidates) {
    ASSIGN_OR_RETURN(const std::string name,
                     StageInput({candidate.file}, target, scratch));
    // What a long input covers, the fuzzers never saw.
    if (unplayable.contains(name) ||
        std::filesystem::file_size(scratch / name) > kLongestInput) {
      continue;
    }
    played.push_back(&candidate);
    names += Cat(name, "\n");
  }
  RETURN_IF_ERROR(
      WriteFile(scratch / "control", Cat(played.size(), "\n0\n", names)));
  Launch launch{.arguments = {programs.fuzzer(target), "-merge_inner=1",
                              "-merge_control_file=control",
                              Cat("-timeout=", absl::ToInt64Seconds(kHangTime)),
                              Cat("-rss_limit_mb=", kMostMegabytes)},
                .folder = scratch};
  SetSanitizerOptions(launch.environment,
                      {.is_fuzzer = true, .finds_leaks = false});
  // Each start goes on after the input that ended the last.
  for (size_t started = 0; started < played.size();) {
    ASSIGN_OR_RETURN(Child child,
                     StartFuzzer(launch, programs, scratch / "engine.log"));
    while (!child.Poll()) {
      if (Interrupted()) return absl::CancelledError();
      ShowProgress(
          Cat("Pruning ", Name(target), ": ", Count(played.size(), "input")));
      absl::SleepFor(absl::Milliseconds(20));
    }
    RETURN_IF_ERROR(folder.CheckRoom());
    const size_t before = started;
    started = ReadMergeControl(scratch / "control", played);
    if (started == before) {
      return Error("the ", Name(target), " fuzzer could not start (status ",
                   child.Wait(), "). ", LogEnding(scratch / "engine.log"));
    }
  }
  std::filesystem::remove_all(scratch);
  return absl::OkStatus();
}

Path PrunedSizeFile(const CampaignFolder& folder, Target target) {
  return folder.root() / "corpus" / Cat(".pruned-", Name(target));
}

}  // namespace

absl::StatusOr<PruneCounts> PruneCorpus(
    const CampaignFolder& folder, Target target, const Programs& programs,
    const std::set<std::string>& unplayable) {
  std::vector<Candidate> candidates =
      SmallestFirst(CorpusFiles(folder.corpus(target)));
  PruneCounts counts{candidates.size(), candidates.size()};
  const absl::Status status =
      Appraise(candidates, folder, target, programs, unplayable);
  if (absl::IsCancelled(status) || candidates.empty()) return counts;
  RETURN_IF_ERROR(status);
  for (const auto& [file, worth] : candidates) {
    // A person put a text file there.
    if (worth == Candidate::Worth::kAddsNothing &&
        FormByEnding(file) == Form::kEngine) {
      counts.after -= std::filesystem::remove(file);
    }
  }
  RETURN_IF_ERROR(
      WriteFile(PrunedSizeFile(folder, target), Cat(counts.after, "\n")));
  return counts;
}

bool IsPruningDue(const CampaignFolder& folder, Target target) {
  constexpr size_t kLeastGrowth = 200;
  size_t pruned = 0;
  std::ifstream(PrunedSizeFile(folder, target)) >> pruned;
  return FilesBelow(folder.corpus(target)).size() >=
         pruned + std::max(pruned / 2, kLeastGrowth);
}

absl::StatusOr<PruneCounts> RefreshSeeds(const CampaignFolder& folder,
                                         Target target,
                                         const Programs& programs,
                                         const Path& seeds) {
  const Path home = seeds / Name(target);
  const auto is_grown = [](const Path& file) {
    constexpr size_t kNameSize = kGrownSeedPrefix.size() + 16;
    const std::string name = file.stem();
    return name.starts_with(kGrownSeedPrefix) && name.size() == kNameSize;
  };
  // The seeds come first, so that a refresh changes no more than it must.
  std::filesystem::create_directories(home);
  std::vector<Path> present = InputsBelow(home);
  std::stable_partition(present.begin(), present.end(), std::not_fn(is_grown));
  std::vector<Candidate> candidates;
  candidates.reserve(present.size());
  for (const Path& file : present) candidates.push_back({file});
  for (Candidate& entry : SmallestFirst(CorpusFiles(folder.corpus(target)))) {
    candidates.push_back(std::move(entry));
  }
  PruneCounts counts{present.size(), present.size()};
  const absl::Status status =
      Appraise(candidates, folder, target, programs, {});
  if (absl::IsCancelled(status)) return counts;
  RETURN_IF_ERROR(status);
  for (size_t i = 0; i < candidates.size(); ++i) {
    const auto& [path, worth] = candidates[i];
    if (i < present.size()) {
      if (is_grown(path) && worth == Candidate::Worth::kAddsNothing) {
        std::filesystem::remove(path);
      }
    } else if (worth == Candidate::Worth::kAddsCoverage) {
      ASSIGN_OR_RETURN(const std::string input, ReadFile(path));
      ASSIGN_OR_RETURN(const ScenarioFile file,
                       ScenarioFile::Read(path, {FormByEnding(path), target}));
      RETURN_IF_ERROR(WriteScenarioFile(
          home / Cat(kGrownSeedPrefix, Digest(input), ".ws"), Form::kText,
          file.scenario(), "Grown by fuzzing. `wsfuzz prune` may drop it."));
    }
  }
  counts.after = InputsBelow(home).size();
  return counts;
}

}  // namespace wsfuzz
