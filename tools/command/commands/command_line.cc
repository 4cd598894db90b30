#include "tools/command/commands/command_line.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "tools/command/sockets/url.h"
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

// Removes and gives what follows `--`, if --spawn comes before that.
SpawnedCommand TakeSpawnedCommand(std::vector<std::string>& words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (std::find(words.begin(), dashes, "--spawn") == dashes) {
    return std::nullopt;
  }
  std::vector<std::string> command(dashes == words.end() ? dashes : dashes + 1,
                                   words.end());
  words.erase(dashes, words.end());
  return command;
}

}  // namespace

absl::Status CommandLine::Complete(Implementation& impl,
                                   std::vector<std::string> names,
                                   const SpawnedCommand& spawned, bool fuzzes) {
  if (names.empty()) names = {impl.name};
  if (spawned) {
    if (spawned->empty()) {
      return Error(
          "--spawn needs a command at the end, as in --spawn -- node "
          "server.js");
    }
    impl.socket.command = *spawned;
  }
  if (std::none_of(names.begin(), names.end(), IsUrl) &&
      impl.socket != SocketOptions()) {
    return Error(
        "--spawn and the other flags for a running program need its URL "
        "as --impl, such as ws://127.0.0.1:9001/");
  }
  if (!fuzzes && std::all_of(names.begin(), names.end(), IsUrl)) {
    return absl::OkStatus();
  }
  return SettleModel(impl);
}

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
    std::vector<std::string> words = {argv + 1, argv + argc};
    spawned_command_ = TakeSpawnedCommand(words);
    words = WithPathsMarked(std::move(words));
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
