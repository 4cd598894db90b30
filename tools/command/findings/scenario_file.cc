#include "tools/command/findings/scenario_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/subject/subject.h"

namespace wsfuzz {
namespace {

std::string EndingOf(const Path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

bool IsAflOutput(const Path& folder) {
  return std::filesystem::is_directory(folder / "queue") &&
         std::filesystem::is_directory(folder / "crashes");
}

// Such a name can end as that of the input that it came from.
bool HasAflName(const Path& file) {
  return file.filename().string().starts_with("id:");
}

bool IsBookkeeping(const Path& file) {
  constexpr std::string_view kEndings[] = {".dict",    ".json",    ".log",
                                           ".md",      ".options", ".patch",
                                           ".summary", ".zip"};
  if (HasAflName(file)) return false;
  return file.stem() == "README" ||
         FindByName<size_t>(kEndings, EndingOf(file)) ||
         IsAflOutput(file.parent_path());
}

std::optional<Target> FuzzerNamedIn(std::string_view text) {
  for (const Target target : AllTargets()) {
    if (text.find(Cat(Name(target), "_fuzzer")) != std::string_view::npos) {
      return target;
    }
  }
  return std::nullopt;
}

// Those that open a text, less their marks.
std::string LeadingComments(absl::string_view text) {
  absl::ConsumePrefix(&text, "\ufeff");
  std::string comments;
  for (absl::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    if (!absl::ConsumePrefix(&line, "#")) break;
    absl::ConsumePrefix(&line, " ");
    comments += Cat(View(line), "\n");
  }
  return comments;
}

}  // namespace

std::string_view Name(Form form) {
  return kFormNames[static_cast<size_t>(form)];
}

Form FormByEnding(const Path& path) {
  const std::string ending = EndingOf(path);
  const bool is_text = ending == ".ws" || ending == ".txt";
  return is_text && !HasAflName(path) ? Form::kText : Form::kEngine;
}

absl::StatusOr<ScenarioFile> ScenarioFile::Read(const Path& path,
                                                FileHints hints) {
  ASSIGN_OR_RETURN(std::string contents, ReadFile(path));
  ScenarioFile file;
  file.form_ = hints.form.value_or(FormByEnding(path));
  if (file.form_ == Form::kText) {
    auto parsed = ReadTextForm(contents);
    if (const auto* mistake = std::get_if<TextMistake>(&parsed)) {
      return InputError(Shown(path), ":", mistake->line, ": ", mistake->cause);
    }
    file.of_text_ = std::get<Scenario>(std::move(parsed));
    file.comments_ = LeadingComments(contents);
    file.targets_ = {hints.target.value_or(file.of_text_.settings.target)};
    return file;
  }
  file.engine_form_ = std::move(contents);
  if (const auto told = hints.target ? hints.target : TargetInPath(path)) {
    file.targets_ = {*told};
    return file;
  }
  const Target own =
      DecodeEngineForm(AsBytes(file.engine_form_)).settings.target;
  file.targets_ = AllTargets();
  std::stable_partition(file.targets_.begin(), file.targets_.end(),
                        [&](Target target) { return target == own; });
  return file;
}

Scenario ScenarioFile::For(Target target) const {
  if (form_ == Form::kEngine) {
    return DecodeEngineForm(AsBytes(engine_form_), target);
  }
  Scenario scenario = of_text_;
  Aim(scenario, target);
  return scenario;
}

std::optional<Target> TargetInPath(const Path& path) {
  Path folder =
      std::filesystem::absolute(path).lexically_normal().parent_path();
  std::string command_line;
  // AFL++ keeps its finds in OUTPUT/INSTANCE/crashes and the like.
  if (const Path instance = folder.parent_path(); IsAflOutput(instance)) {
    command_line = ReadFile(instance / "cmdline").value_or("");
    folder = instance.parent_path();
  }
  // ClusterFuzzLite keeps them in FUZZER/SANITIZER.
  for (const Path& name :
       {Path(command_line).filename(), path.filename(), folder.filename(),
        folder.parent_path().filename()}) {
    if (const auto target = FuzzerNamedIn(name.string())) return target;
  }
  return FindByName<Target>(kTargetNames, folder.filename().string());
}

absl::Status WriteScenarioFile(const Path& path, Form form,
                               const Scenario& scenario,
                               std::string_view comments) {
  if (form == Form::kText) {
    return WriteFile(path, Indent(comments, "# ") + WriteTextForm(scenario));
  }
  if (ExpandedSize(scenario) > kEngineFormBound) {
    return InputError(Shown(path), ": the engine form holds ", kEngineFormBound,
                      " bytes of expanded data, and this scenario has ",
                      ExpandedSize(scenario));
  }
  return WriteFile(path, AsText(EncodeEngineForm(scenario)));
}

std::vector<Path> InputFiles(const std::vector<Path>& paths, bool finds_only) {
  std::vector<Path> files;
  for (const Path& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    for (Path& file : FilesBelow(path)) {
      const Path folder = file.parent_path();
      const bool is_queued = folder != path && folder.filename() == "queue" &&
                             IsAflOutput(folder.parent_path());
      if (IsBookkeeping(file) || (finds_only && is_queued)) continue;
      files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace wsfuzz
