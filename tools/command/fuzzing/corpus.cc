#include "tools/command/fuzzing/corpus.h"

#include <set>

#include "fuzz/scenario/engine_form.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/import/file_kind.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// It has a folder for each fuzzer, and names inputs by their SHA-1.
bool IsNamedByClusterFuzz(const Path& path) {
  constexpr size_t kSha1Digits = 40;
  const std::string name = path.filename();
  if (std::filesystem::is_directory(path)) return name.ends_with("_fuzzer");
  return name.size() == kSha1Digits &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::optional<Target> TargetBelow(const Path& folder, Path file) {
  std::optional<Target> target = TargetInPath(file);
  while (!target && file.native().size() > folder.native().size()) {
    target = TargetInPath(file);
    file = file.parent_path();
  }
  return target;
}

// A .txt file may be a scenario, or somebody's notes.
bool IsProse(const InputFile& file) {
  if (EndingOf(file.path) != ".txt" || HasAflName(file.path)) return false;
  const absl::StatusOr<std::string> text = file.Read();
  return text.ok() && KindOf(*text).format != FileKind::kScenario;
}

void WarnOfStray(const Path& file) {
  NoteOnce(Cat(Shown(file), ": warning: this is no input, and is passed over",
               EndingOf(file) == ".zip" ? "; name a zip with --corpus" : ""));
}

}  // namespace

std::vector<Path> CorpusFiles(const Path& corpus) {
  std::vector<Path> files = FilesBelow(corpus);
  std::erase_if(files, [](const Path& file) {
    if (HasEngineName(file)) return false;
    const bool is_stray = IsBookkeeping(file) || IsProse({file});
    if (is_stray) WarnOfStray(file);
    return is_stray;
  });
  return files;
}

absl::Status MoveIntoCorpus(const std::vector<Path>& files,
                            const Path& corpus) {
  for (const Path& file : files) {
    ASSIGN_OR_RETURN(const std::string input, ReadFile(file));
    if (input.empty()) continue;
    RETURN_IF_ERROR(MoveFile(file, corpus / Digest(input)));
  }
  return absl::OkStatus();
}

std::string StagedName(std::string_view input) {
  return Digest(input.substr(0, kLongestInput));
}

absl::StatusOr<std::string> StageInput(const InputFile& file, Target target,
                                       const Path& folder) {
  if (FormByEnding(file.path) == Form::kText) {
    ASSIGN_OR_RETURN(const ScenarioFile text, ScenarioFile::Read(file));
    Scenario scenario = text.For(target);
    Truncate(scenario, kEngineFormBound);
    const Bytes input = EncodeEngineForm(scenario);
    const std::string name = StagedName(AsText(input));
    if (!std::filesystem::exists(folder / name)) {
      RETURN_IF_ERROR(WriteFile(folder / name, AsText(input)));
    }
    return name;
  }
  ASSIGN_OR_RETURN(const std::string input, file.Read());
  const std::string name = StagedName(input);
  if (std::filesystem::exists(folder / name)) return name;
  if (file.contents) {
    RETURN_IF_ERROR(WriteFile(folder / name, input));
  } else {
    std::filesystem::create_symlink(std::filesystem::absolute(file.path),
                                    folder / name);
  }
  return name;
}

absl::StatusOr<InputsByTarget> BorrowInputs(std::vector<Path> folders,
                                            const Path& campaign) {
  const std::set<Path> named_by_user(folders.begin(), folders.end());
  for (const Path& place : {campaign, campaign / "corpus"}) {
    if (!std::filesystem::is_directory(place)) continue;
    for (const auto& entry : std::filesystem::directory_iterator(place)) {
      if (IsNamedByClusterFuzz(entry)) folders.push_back(entry);
    }
  }
  std::sort(folders.begin(), folders.end());
  InputsByTarget inputs;
  for (const Path& folder : folders) {
    std::vector<InputFile> files = GatherInputs(folder);
    std::erase_if(files, [](const InputFile& file) {
      const bool is_stray = IsProse(file);
      if (is_stray) WarnOfStray(file.path);
      return is_stray;
    });
    if (files.empty() && named_by_user.contains(folder)) {
      return InputError(Shown(folder), ": there is no input in it");
    }
    for (const InputFile& file : files) {
      if (file.contents) RETURN_IF_ERROR(file.contents->status());
      if (file.path == folder && named_by_user.contains(folder)) {
        return InputError(Shown(folder), ": a corpus is a folder or a zip");
      }
      const std::optional<Target> named = TargetBelow(folder, file.path);
      for (const Target target : kAllTargets) {
        if (named.value_or(target) == target) inputs[target].push_back(file);
      }
    }
  }
  return inputs;
}

std::vector<Path> SeedFiles(Target target) {
  std::vector<Path> seeds;
  for (const Target other : kAllTargets) {
    if (!SharesSeeds(target, other)) continue;
    const std::vector<Path> own =
        InputsBelow(InCheckout("seeds") / Name(other));
    seeds.insert(seeds.end(), own.begin(), own.end());
  }
  return seeds;
}

absl::StatusOr<size_t> StageSeeds(Target target, const Path& folder) {
  std::filesystem::create_directories(folder);
  const std::vector<Path> seeds = SeedFiles(target);
  for (const Path& seed : seeds) {
    RETURN_IF_ERROR(StageInput({seed}, target, folder).status());
  }
  return seeds.size();
}

}  // namespace wsfuzz
