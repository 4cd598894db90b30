#include "tools/command/findings/scenario_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/implementation/implementation.h"
#include "tools/command/import/file_kind.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

std::optional<Target> FuzzerNamedIn(std::string_view text) {
  for (const Target target : kAllTargets) {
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

// Fails for a file that would mean nothing as a scenario of this form.
absl::Status CheckKind(const Path& path, std::string_view contents, Form form) {
  const FileKind kind = KindOf(contents);
  const auto refuse = [&](std::string_view advice) {
    return InputError(Shown(path), ": this is ", kind.name, ": ", advice,
                      form == Form::kEngine
                          ? ". With --form engine it is taken for engine bytes"
                          : "");
  };
  switch (kind.format) {
    case FileKind::kCapture:
    case FileKind::kHar:
    case FileKind::kHttpStream:
      return refuse("make scenarios of it with `import`");
    case FileKind::kZip:
    case FileKind::kGzip:
      return refuse("unpack it first");
    case FileKind::kScenario:
      if (form == Form::kText) break;
      return refuse("give --form text, or a name that ends in .ws");
    case FileKind::kHexDump:
    case FileKind::kForeign:
      if (form == Form::kText) break;
      return refuse("a scenario is UTF-8 text in a .ws file, or engine bytes");
    case FileKind::kBytes:
    case FileKind::kText:
      break;
  }
  return absl::OkStatus();
}

void WarnOfDumpOffsets(const Path& path, std::string_view text) {
  const std::vector<size_t> lines = LinesWithDumpOffsets(text);
  if (lines.empty()) return;
  NoteOnce(
      Cat(Shown(path), ":", lines[0],
          ": warning: this looks like a hex dump, whose offset column is "
          "read as bytes: keep only the bytes",
          lines.size() == 1
              ? ""
              : Cat(" (also on ", Count(lines.size() - 1, "later line"), ")")));
}

void WarnIfIncomplete(const Path& path, std::string_view comments) {
  const size_t start = comments.find(Cat("\n", kIncompleteLabel));
  if (start == std::string_view::npos) return;
  comments.remove_prefix(start + 1 + kIncompleteLabel.size());
  NoteOnce(Cat(Shown(path),
               ": warning: this is only the start of the traffic, since ",
               Printable(comments.substr(0, comments.find('\n')))));
}

void WarnOfDroppedSteps(const Path& path, const Scenario& scenario,
                        Target target) {
  const auto dropped =
      std::count_if(scenario.steps.begin(), scenario.steps.end(),
                    [&](const Step& step) { return !Plays(target, step); });
  if (dropped == 0) return;
  NoteOnce(Cat(Shown(path), ": warning: target ", Name(target),
               " does not play ", dropped, " of its steps"));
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

absl::StatusOr<ScenarioFile> ScenarioFile::Read(const InputFile& input,
                                                FileHints hints) {
  const Path& path = input.path;
  ASSIGN_OR_RETURN(std::string contents, input.Read());
  ScenarioFile file;
  file.form_ = hints.form.value_or(FormByEnding(path));
  if (file.form_ == Form::kText) {
    auto parsed = ReadTextForm(contents);
    WarnOfDumpOffsets(path, contents);
    if (const auto* mistake = std::get_if<TextMistake>(&parsed)) {
      RETURN_IF_ERROR(CheckKind(path, contents, Form::kText));
      return InputError(Shown(path), ":", mistake->line, ": ", mistake->cause);
    }
    file.of_text_ = std::get<Scenario>(std::move(parsed));
    file.comments_ = LeadingComments(contents);
    WarnIfIncomplete(path, file.comments_);
    file.targets_ = {hints.target.value_or(file.of_text_.settings.target)};
    WarnOfDroppedSteps(path, file.of_text_, file.targets_[0]);
    return file;
  }
  if (!hints.form && !HasEngineName(path)) {
    RETURN_IF_ERROR(CheckKind(path, contents, Form::kEngine));
  }
  file.engine_form_ = std::move(contents);
  if (const auto told = hints.target ? hints.target : TargetInPath(path)) {
    file.targets_ = {*told};
    return file;
  }
  const Target own =
      DecodeEngineForm(AsBytes(file.engine_form_)).settings.target;
  file.targets_ = TargetsOrAll({});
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
  if (!FitsEngineForm(scenario)) {
    return InputError(Shown(path), ": the engine form holds ", kLargeInputBound,
                      " bytes of expanded data in ", kMostLargeInputPieces,
                      " frames and reads, and this scenario has more");
  }
  return WriteFile(path, AsText(EncodeEngineForm(scenario)));
}

}  // namespace wsfuzz
