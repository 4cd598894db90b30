#include "tools/command/commands/command_line.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// Puts ./ before the paths that CLI11 would take for flags: a word such as
// -x.ws that names a file, and all that follow `--` if one of them does. CLI11
// itself honours `--` only until it has the arguments that it requires.
std::vector<std::string> WithPathsMarked(std::vector<std::string> words) {
  const auto is_dashed_file = [](const std::string& word) {
    std::error_code ignored;
    return word.starts_with('-') && std::filesystem::exists(word, ignored);
  };
  auto paths = std::find(words.begin(), words.end(), "--");
  paths = std::any_of(paths, words.end(), is_dashed_file) ? words.erase(paths)
                                                          : words.end();
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool may_be_flag = word->size() <= 2 || word->starts_with("--");
    if (word >= paths ? word->starts_with('-')
                      : !may_be_flag && is_dashed_file(*word)) {
      word->insert(0, "./");
    }
  }
  return words;
}

}  // namespace

CommandLine::CommandLine()
    : app_("Coverage-guided fuzzing for WebSocket (RFC 6455).", "wsfuzz") {
  app_.require_subcommand(0, 1);
  app_.set_version_flag("--version", WSFUZZ_VERSION);
  app_.footer(
      "Exit status: 0 nothing found, 1 a finding, 2 a wrong call or a "
      "failure.");
  AddFuzzingCommands(*this);
  AddScenarioCommands(*this);
  AddLibraryCommands(*this);
  AddMeasuringCommands(*this);
}

ExitOr CommandLine::Run(int argc, char** argv) {
  try {
    std::vector<std::string> words = WithPathsMarked({argv + 1, argv + argc});
    std::reverse(words.begin(), words.end());  // As CLI11 takes them.
    app_.parse(words);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    std::ostringstream complaint;
    if (app_.exit(error, help, complaint) == 0) {
      Print(help.str());
      return Exit::kClean;
    }
    Note(View(absl::StripTrailingAsciiWhitespace(complaint.str())));
    return Exit::kTrouble;
  }
  if (chosen_) return chosen_();
  Note(app_.help());
  return Exit::kTrouble;
}

}  // namespace wsfuzz
