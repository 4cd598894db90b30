// Scenarios in files, of either form.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_SCENARIO_FILE_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_SCENARIO_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/scenario/scenario.h"
#include "tools/command/findings/input_file.h"

namespace wsfuzz {

enum class Form { kText, kEngine };

inline constexpr std::array<std::string_view, 2> kFormNames = {"text",
                                                               "engine"};

std::string_view Name(Form form);
Form FormByEnding(const Path& path);

// What the user said of a file, which overrides what the file says.
struct FileHints {
  std::optional<Form> form;
  std::optional<Target> target;
};

// Opens a comment that says why an imported scenario stops before its traffic
// did.
inline constexpr std::string_view kIncompleteLabel = "Incomplete: ";

class ScenarioFile {
 public:
  // Every byte string is an engine form, so a file that is plainly something
  // else is refused, unless an engine named it or `hints` give its form. What
  // opens but may mislead gets a warning on standard error.
  static absl::StatusOr<ScenarioFile> Read(const InputFile& input,
                                           FileHints hints = {});
  static absl::StatusOr<ScenarioFile> Read(const Path& path,
                                           FileHints hints = {}) {
    return Read(InputFile{path}, hints);
  }

  Form form() const { return form_; }
  // The targets that it may be meant for, the likeliest first. There are
  // several if nothing but the bytes of an engine form tells.
  const std::vector<Target>& targets() const { return targets_; }

  // The lines of comment that open a text form, less their marks.
  const std::string& comments() const { return comments_; }

  Scenario For(Target target) const;
  Scenario scenario() const { return For(targets_[0]); }

 private:
  Form form_ = Form::kText;
  std::vector<Target> targets_;
  Scenario of_text_;
  std::string comments_;
  std::string engine_form_;
};

// The target that a path names: as in "server_fuzzer" within the file's name or
// a folder's or AFL++'s command line, or as the folder "server" that holds it
// or its AFL++ output.
std::optional<Target> TargetInPath(const Path& path);

// `comments` are lines for the head of the text form.
absl::Status WriteScenarioFile(const Path& path, Form form,
                               const Scenario& scenario,
                               std::string_view comments = "");

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_SCENARIO_FILE_H_
