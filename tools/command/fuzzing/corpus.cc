#include "tools/command/fuzzing/corpus.h"

#include "fuzz/scenario/engine_form.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/job.h"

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

}  // namespace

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

absl::StatusOr<std::string> StageInput(const Path& file, Target target,
                                       const Path& folder) {
  if (FormByEnding(file) == Form::kText) {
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
  ASSIGN_OR_RETURN(const std::string input, ReadFile(file));
  const std::string name = StagedName(input);
  if (!std::filesystem::exists(folder / name)) {
    std::filesystem::create_symlink(std::filesystem::absolute(file),
                                    folder / name);
  }
  return name;
}

absl::StatusOr<InputsByTarget> BorrowInputs(std::vector<Path> folders,
                                            const Path& campaign) {
  for (const Path& folder : folders) {
    if (FilesBelow(folder).empty()) {
      return InputError(Shown(folder), ": there is no input in it");
    }
  }
  for (const Path& place : {campaign, campaign / "corpus"}) {
    if (!std::filesystem::is_directory(place)) continue;
    for (const auto& entry : std::filesystem::directory_iterator(place)) {
      if (IsNamedByClusterFuzz(entry)) folders.push_back(entry);
    }
  }
  std::sort(folders.begin(), folders.end());
  InputsByTarget inputs;
  for (const Path& folder : folders) {
    for (const Path& file : InputFiles({folder})) {
      const std::optional<Target> named = TargetBelow(folder, file);
      for (const Target target : AllTargets()) {
        if (named.value_or(target) == target) inputs[target].push_back(file);
      }
    }
  }
  return inputs;
}

}  // namespace wsfuzz
